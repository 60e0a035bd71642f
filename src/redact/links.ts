import { anyOf, matchAt } from "./span.js";

/** What stands between a name and its value. */
export interface Link {
  /** `pairs`: the name is itself a value. `assigns`: an operator. `leads`: anything looser. */
  form: "pairs" | "assigns" | "leads";
  text: string;
}

const PAIRS = [
  // <add key="Password" value="…">, {"name": "PASSWORD", "value": "…"}
  /["']?,? {0,9}(?:\w+="[^"]{0,40}" ){0,3}["']?\w{0,9}[vV]alue["']? ?[=:] ?/,
  // <key>Password</key><string>…
  /<\/(?:key|name)> {0,9}<(?:string|value)>/,
  // <password>…</password>, <string name="password">…</string>
  /["']?(?: [\w:]+="[^"]{0,80}"){0,4}>(?:<value>)?(?:<!\[CDATA\[)?(?=[^<]{1,2000}(?:<\/|\]\]>))/,
];

/** A closing quote or bracket, emphasis, a property's accessors, a number, leader dots, or SQL's `FOR user`. */
const AFTER_NAME = /["'`]?\]?(?:\*\*| \{ get;[\w; ]{0,20}\}| \d(?=:)|\.{2,40}| FOR \S{1,80})?/;
const OPERATORS = [
  // password: string = …
  /\??: ?&?(?:'static )?[A-Za-z][\w.<>[\]?| ]{0,40}? ?=(?= )/,
  /(?:\[\d*\]| (?:As )?[sS]tring)?[ \t]{0,40}(?:=>|[:?+]=|\|\|=|<-|=(?![=~])|:(?![:-]|\/\/))(?:\*\*(?= ))?/,
];

const LEADS = [
  // Defaults and comparisons: ${PASSWORD:-…}, env.PASSWORD || "…", password == "…"
  /:-|["']?[\])]? ?(?:\|\||\?\?|\?:|or|[!=]==?) ?(?=["'])|["']\)?\.(?:unwrap_or|getOrElse|orElse|equals)\(/,
  // Arguments: define("PASSWORD", "…"), setPassword("…")
  /["']?, ?(?:default ?= ?)?(?=[b@]?["'])|\((?=[\w[\].( ]{0,30}["'])/,
  // The next cell of a table
  /[`*]{0,2} {0,40}\| {1,40}/,
  // Sentences: password for root: …, the password was changed to …
  /(?: is \w{1,20})? (?:for|of) [\w@.' -]{1,40}: | - /,
  /[`*"']{0,2}(?: (?:for|of|on|to|in) [\w@. -]{1,40}?)?( (?:is|was|to|now|still|set|reset|changed|be|will|been|has)){1,4}:? /,
  // Flags and directives: --password …, requirepass …, password 0 …
  /["']?[ \t]{1,40}(?:[057] |-string )?/,
];

const FORMS: [Link["form"], RegExp][] = [
  ["pairs", new RegExp(anyOf(PAIRS), "y")],
  ["assigns", new RegExp(`${AFTER_NAME.source}(?:${anyOf(OPERATORS).source})[ \\t]{0,40}`, "y")],
  ["leads", new RegExp(anyOf(LEADS), "y")],
];

export function linkAt(line: string, index: number): Link | null {
  for (const [form, pattern] of FORMS) {
    const text = matchAt(pattern, line, index)?.[0];
    if (text !== undefined) return { form, text };
  }
  return null;
}

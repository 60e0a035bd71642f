import { anyOf } from "../core/search.js";
import { matchAt } from "./span.js";

/** The text between a name and its value. */
export interface Separator {
  /**
   * In a `pair`, the name is itself a value: `key="Password" value="…"`. An `entry` says in words
   * that the quoted text is the value.
   */
  form: "pair" | "entry" | "operator" | "loose";
  text: string;
}

const PAIR = anyOf(
  "y",
  // {"name": "PASSWORD", "value": "…"}
  /["']?,? {0,9}(?:\w+="[^"]{0,40}" ){0,3}["']?\w{0,9}[vV]alue["']? ?[=:] ?/,
  // <key>Password</key><string>…
  /<\/(?:key|name)> {0,9}<(?:string|value)>/,
  // <password>…</password>, <string name="password">…</string>
  /["']?(?: [\w:]+="[^"]{0,80}"){0,4}>(?:<value>)?(?:<!\[CDATA\[)?(?=[^<]{1,2000}(?:<\/|\]\]>))/,
);

/** A closing quote or bracket, emphasis, C# accessors, a number, dots, or SQL's `FOR user`. */
const AFTER_NAME = /["'`]?\]?(?:\*\*| \{ get;[\w; ]{0,20}\}| \d(?=:)|\.{2,40}| FOR \S{1,80})?/;
const OPERATOR = anyOf(
  "",
  // password: string = …
  /\??: ?&?(?:'static )?[A-Za-z][\w.<>[\]?| ]{0,40}? ?=(?= )/,
  /(?:\[\d*\]| (?:As )?[sS]tring)?[ \t]{0,40}(?:=>|[:?+]=|\|\|=|<-|=(?![=~])|：|:(?![:-]|\/\/))(?:\*\*(?= ))?/,
);

const ENTRY = anyOf(
  "iy",
  // A form is filled: field("password").type("…"), fill_in "Password", with: "…"
  /[^\s.]{0,30}(?:\.(?:fill|type|send_?keys|set_?(?:value|text)|type_?text)\(|, with: |\.value = )(?=["'])/,
  // The password is "…"
  /(?:(?: [a-z]+){0,5} (?:is|ist|lautet|es|est|é|è)|[是为は]):? ?(?=["'“„«「])/,
);

const LOOSE = anyOf(
  "y",
  // Defaults and comparisons: ${PASSWORD:-…}, env.PASSWORD || "…", password == "…"
  /:-|["']?[\])]? ?(?:\|\||\?\?|\?:|or|[!=]==?) ?(?=["'])|["']\)?\.(?:unwrap_or|getOrElse|orElse|equals)\(/,
  // Arguments: define("PASSWORD", "…"), setPassword("…")
  /["']?, ?(?:default ?= ?)?(?=[b@]?["'])|\((?=[\w[\].( ]{0,30}["'])/,
  // The next cell of a table, and short sentences. They matter for values of six characters.
  /[`*]{0,2} {0,40}\| {1,40}|(?: for \S{1,40})? (?:is|was|to):? /,
  // Flags and directives: --password …, requirepass …, password 0 …
  /["']?[ \t]{1,40}(?:[057] |-string )?/,
);

const FORMS = [
  ["pair", PAIR],
  ["entry", ENTRY],
  ["operator", new RegExp(`${AFTER_NAME.source}(?:${OPERATOR.source})[ \\t]{0,40}`, "y")],
  ["loose", LOOSE],
] as const;

export function separatorAt(line: string, index: number): Separator | null {
  for (const [form, pattern] of FORMS) {
    const text = matchAt(pattern, line, index)?.[0];
    if (text !== undefined) return { form, text };
  }
  return null;
}

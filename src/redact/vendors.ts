import { oneOf } from "../core/search.js";
import { MAX_PEEK } from "./literal.js";
import { isDummy, isVeryRandom, looksRandom } from "./randomness.js";
import { matchAt, matches, type SecretSpan, textBefore } from "./span.js";
import { isPlaceholder } from "./values.js";

/** The prefixes of each vendor's credentials, by rule name. */
const PREFIXES = {
  "1password": "ops_eyJ A3-",
  adobe: "p8e-",
  age: "AGE-SECRET-KEY-",
  alibaba: "LTAI",
  anthropic: "sk-ant-",
  "api-key": "sk- sk_",
  atlassian: "ATATT ATCTT ATBB",
  aws: "AKIA ASIA ABIA ACCA ABSK bedrock-api-key-",
  brevo: "xkeysib- xsmtpsib-",
  buildkite: "bkua_ bkct_",
  cerebras: "csk-",
  circleci: "CCIPAT_ CCIPRJ_",
  clojars: "CLOJARS_",
  cloudflare: "cfut_ cfat_ cfk_ v1.0-",
  contentful: "CFPAT-",
  databricks: "dapi",
  digitalocean: "dop_v1_ doo_v1_ dor_v1_",
  docker: "dckr_pat_ dckr_oat_ SWMTKN-",
  doppler: "dp.pt. dp.st. dp.ct. dp.sa.",
  dropbox: "sl.",
  duffel: "duffel_live_ duffel_test_",
  dynatrace: "dt0c01. dt0s01.",
  easypost: "EZAK EZTK",
  facebook: "EAA",
  figma: "figd_",
  firecrawl: "fc-",
  fireworks: "fw_",
  flutterwave: "FLWSECK",
  fly: "fo1_ fm1r_ fm1a_ fm2_",
  github: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
  gitlab: "glpat- gldt- glrt- glptt- glcbt- glft- glimt- gloas- glsoat- glagent- glffct- GR1348941",
  google: "AIza AQ.Ab GOCSPX- ya29. 1//0 APA91b",
  grafana: "glsa_ glc_ eyJrIjoi",
  groq: "gsk_",
  heroku: "HRKU-",
  hubspot: "pat-na1- pat-na2- pat-eu1-",
  huggingface: "hf_ api_org_",
  jfrog: "AKCp cmVmdGtuOj",
  langsmith: "lsv2_",
  linear: "lin_api_ lin_oauth_",
  mailgun: "key-",
  mapbox: "sk.eyJ",
  netlify: "nfp_",
  "new-relic": "NRAK- NRII- NRAA-",
  notion: "ntn_ secret_",
  npm: "npm_",
  nuget: "oy2",
  nvidia: "nvapi-",
  openai: "sk-proj- sk-svcacct- sk-admin-",
  openrouter: "sk-or-",
  openshift: "sha256~",
  perplexity: "pplx-",
  pinecone: "pcsk_",
  planetscale: "pscale_",
  posthog: "phx_",
  postman: "PMAK-",
  prefect: "pnu_ pnb_",
  pulumi: "pul-",
  pypi: "pypi-Ag",
  readme: "rdme_",
  render: "rnd_",
  replicate: "r8_",
  resend: "re_",
  rubygems: "rubygems_",
  sendgrid: "SG.",
  sentry: "sntrys_ sntryu_",
  shippo: "shippo_live_ shippo_test_",
  shopify: "shpat_ shpca_ shppa_ shpss_",
  slack: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xoxe. xapp-",
  sonar: "squ_ sqp_ sqa_",
  sourcegraph: "sgp_",
  square: "sq0atp- sq0csp-",
  stripe: "sk_live_ sk_test_ rk_live_ rk_test_ whsec_",
  supabase: "sbp_ sb_secret_",
  tailscale: "tskey-",
  tavily: "tvly-",
  typeform: "tfp_",
  vault: "hvs. hvb. hvr.",
  xai: "xai-",
};

/** Other data has these prefixes too. Such a token is redacted, but never blocks. */
const isAmbiguous = oneOf(
  "sk- sk_ key- sl. EAA A3- v1.0- oy2 secret_ 1//0 rnd_ re_ fw_ fc- APA91b",
);
/** Only tokens have these prefixes, so even a body of plain words is redacted. */
export const UNIQUE_PREFIX =
  /\b(?:sk-(?:ant|proj|or)-|gh[pousr]_|github_pat_|glpat-|xox.-|[sr]k_(?:live|test)_|AKIA|AIza)/;

/** `OpenAI` in base 64, which its keys contain. */
export const OPENAI_MARK = "T3BlbkFJ";
/** Google's keys for browsers and apps are public by design, and look like those for servers. */
const GOOGLE_SERVER = /gemini|genai|generative|secret|(?<!\w)GOOGLE_API_KEY/i;
/** A built asset, such as `hf_logo-3f2a….png`. */
const HASHED_FILE = /^[a-z_-]+[-.][\da-f]{8,}\.[a-z\d]{2,5}$/;
const BODY = /[\w+/.~-]*[\w+/-](?:={1,2}_[\w+/]+|=[\dA-F]{8}\b)?(?:={1,2}(?!\w))?/y;

const RULES = new Map(
  Object.entries(PREFIXES).flatMap(([rule, list]) =>
    list.split(" ").map((prefix) => [prefix, rule]),
  ),
);
export const CERTAIN_PREFIXES = [...RULES.keys()].filter((prefix) => !isAmbiguous(prefix));
// In reverse order `sk-ant-` is tried before `sk-`.
const ANY_PREFIX = [...RULES.keys()].sort().reverse().join("|").replaceAll(".", "\\.");
const TOKEN_START = new RegExp(`(?<![A-Za-z\\d+])(?:${ANY_PREFIX})(?=[\\w+/.~-]{16})`, "g");

export function findVendorTokens(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { 0: prefix, index } of matches(TOKEN_START, line)) {
    if (index < (spans.at(-1)?.end ?? 0)) continue;
    const from = index + prefix.length;
    const body = matchAt(BODY, line.slice(from, from + MAX_PEEK), 0)?.[0] ?? "";
    const random = [
      body.split(/[./](?=[a-z]+\b)/, 1)[0] ?? "",
      body.slice(-24),
      /[\da-f]{32}/.exec(body)?.[0] ?? "",
    ].some(looksRandom);
    const certain =
      UNIQUE_PREFIX.test(prefix + body.slice(0, 8)) &&
      (body.includes("EXAMPLE") || !isPlaceholder(body));
    if (!(random || certain) || !isValidBody(prefix, body) || /x{8}|X{8}|\.\.\./.test(body))
      continue;
    if (HASHED_FILE.test(body)) continue;
    // The letters of a prefix can occur by chance inside a base 64 hash.
    if (isVeryRandom(/[\w+/-]*$/.exec(textBefore(line, index, 16))?.[0] ?? "")) continue;
    const sure =
      random &&
      !isDummy(prefix + body) &&
      !encodesLetters(body) &&
      // A line of base 64 can start with so short a prefix by chance.
      (!/^\w\w_$/.test(prefix) || prefix === "re_" || !/[_-]/.test(body.slice(0, 32))) &&
      (!isAmbiguous(prefix) || body.includes(OPENAI_MARK)) &&
      (prefix !== "AIza" || GOOGLE_SERVER.test(textBefore(line, index, MAX_PEEK)));
    const end = from + (matchAt(BODY, line, from)?.[0].length ?? 0);
    spans.push({ start: index, end, rule: RULES.get(prefix) ?? "", sure });
  }
  return spans;
}

/** To make up a sample, people type some letters and encode them in base 64. */
function encodesLetters(body: string): boolean {
  const decoded = Buffer.from(body, "base64").toString("latin1");
  return decoded.replace(/[^a-z]/gi, "").length > 0.9 * decoded.length;
}

function isValidBody(prefix: string, body: string): boolean {
  if (/^A[A-Z]{2}A$/.test(prefix)) return /^[A-Z\d]{16}(?![A-Za-z\d])/.test(body);
  if (prefix === "re_") return /^[A-Za-z\d]{8}_/.test(body);
  if (prefix === "key-" || prefix === "fc-" || prefix === "dapi")
    return /^[\da-z]{32}(?![\da-z])/.test(body);
  if (prefix === "EAA" || prefix === "sl.") return /^[\w.-]{56}/.test(body);
  // Other names with the prefix, such as `npm_config_x86_64_gnu`, are made of short parts.
  return (
    UNIQUE_PREFIX.test(prefix) || prefix === "A3-" || /[A-Za-z\d]{10}|[a-z][A-Z]\w*\d/.test(body)
  );
}

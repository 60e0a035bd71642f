/** How sure it is that a hidden value in a change is a real credential of a real system. */
import type { AddedSecret } from "../../core/evidence.js";
import { isDocs, isLockfile, isProgram, servesTests } from "../../core/file-kinds.js";
import type { Severity } from "../../core/finding.js";
import { anyOf } from "../../core/search.js";
import { kindOf, namesIn } from "../../redact/names.js";
import { MARKER_START, type Substring } from "../../redact/span.js";
import type { Surroundings } from "./surroundings.js";

/** Samples, the helpers of tests, and other people's code. */
const SAMPLE_PATH = anyOf(
  "i",
  /(^|[/._-])(examples?|samples?|demos?|mocks?|stories|fixtures?|tutorials?)([/._-]|$)/,
  /(^|[/._-])(dummy|fake)/,
  /(^|[/._-])(test(s|ing|data|utils?|certs?|keys?)?|bench(es|marks?)?|self.?signed|snakeoil)[/._-]/,
  /(^|\/)(vendor(ed)?|third.?party|node_modules)\/.+\//,
);
/** Many real projects keep the package `com.example.demo` of their generator. */
const DEFAULT_PACKAGE = /\/com\/example(\/demo)?(?=\/)/;
const REAL_USE = /(^|[/._-])(prod(uction)?|live|deploy)([/._-]|$)/i;
/** A secret scanner's list of the values that somebody has already ruled harmless. */
const SCANNER_LIST = /gitleaks|\.secrets\.baseline|secret_scanning/;
/** The tests of code that finds secrets need tokens that look real. */
const FINDS_SECRETS = /redact|saniti[sz]|scrub|secrets?.?(scan|detect|baseline)/i;
/** Manuals, translations and templates show made-up values. A private key there is still real. */
const TEXT_PATH =
  /(^|[/._-])((docs?([._-]\w+)?|rfcs?|snippets|locales?|i18n|translations?)\/|(dist|template)([/._-]|$))/i;
const SAMPLE_LINE = /^assert|(placeholder|example|sample|dummy|fake)\w*["']? ?[:=]/i;
/** Marks a key that is sent to every browser or app, or is part of a link to share. */
const PUBLIC_BY_DESIGN = anyOf(
  "i",
  /PUBLIC_|VITE_|REACT_APP_|publishable|anon_?key|site_?key|share_?key|firebase|google-?services?/,
  /android|maps|sentry|telemetry|[cx]srf.?token|authenticity_token/,
);
/** Rules that go by a name or by looks, and know nothing of who issued the value. */
const BY_NAME = /^(password|secret|token|jwt|encoded|cookie)$/;
const THIS_MACHINE = /\b(localhost|127\.0\.0\.1)\b/;
/** Such a file starts its own database, and gives it any password. */
const STARTS_SERVICES =
  /(^|\/)\.(github|gitlab-ci|circleci|travis|devcontainer)\b|compose[\w.-]*\.ya?ml$/;
/** What may come between a name and its value: signs, a type, a scheme, or a variable's default. */
const UP_TO_VALUE = /^\W*(\w+\W+)?$/;
/** Settings for trying the product on one's own machine. They may still hold a real value. */
const TRIAL_FOLDER = /(^|\/)(contrib|seeds?|sandbox|playground|local.?env\w*)\//i;

/** Null if it is no finding. `surroundings` is called only for a value that may be one. */
export function severityOf(secret: AddedSecret, surroundings: () => Surroundings): Severity | null {
  const { rule, sure, likely, source, quote, line } = secret;
  if (!sure && !likely) return null;
  const { tests, comments, calledHarmless, isPublicSetup } = surroundings();
  const isSample =
    servesTests(source) ||
    SCANNER_LIST.test(source) ||
    SAMPLE_PATH.test(source.replace(DEFAULT_PACKAGE, "")) ||
    tests.has(line);
  // An installed program has to ship its OAuth secret, which looks like the secret of a server.
  const mayBeShipped = rule === "google" && isProgram(source) && /client.?secret/i.test(quote);
  if (sure && !isSample) return mayBeShipped ? "concern" : "blocker";
  // Anybody can make a private key, and tests of TLS need one. Only a vendor can make a token.
  if (sure && rule === "private-key") return REAL_USE.test(source) ? "concern" : "nit";
  if (sure) return FINDS_SECRETS.test(source) || calledHarmless.has(line) ? "nit" : "blocker";

  const isText = isDocs(source) || TEXT_PATH.test(source) || isLockfile(source);
  const isPublic =
    (!rule.endsWith("password") && PUBLIC_BY_DESIGN.test(quote)) ||
    (rule === "google" && PUBLIC_BY_DESIGN.test(source)) ||
    (isPublicSetup && (rule === "google" || /\bapiKey\b/.test(quote)));
  if (isSample || isText || isPublic || SAMPLE_LINE.test(quote)) return null;
  const isUnclear = BY_NAME.test(rule) && (lacksName(secret) || comments.has(line));
  return isUnclear || calledHarmless.has(line) || isThrowaway(secret) ? "nit" : "concern";
}

function isThrowaway({ rule, simple = false, source, quote }: AddedSecret): boolean {
  if (REAL_USE.test(source)) return false;
  if (TRIAL_FOLDER.test(source)) return true;
  if (!rule.endsWith("password")) return simple;
  return THIS_MACHINE.test(quote) || (simple && STARTS_SERVICES.test(source));
}

/** Links, ids and the names of algorithms look random too, and may stand near a word such as "key". */
function lacksName({ rule, quote }: AddedSecret): boolean {
  // A password is also found by its place, as in a call that logs in.
  if (rule === "password") return false;
  const before = quote.slice(0, Math.max(0, quote.indexOf(MARKER_START)));
  const isDirect = ({ value, end }: Substring): boolean =>
    kindOf(value) !== "hint" && UP_TO_VALUE.test(before.slice(end));
  return !namesIn(before).some(isDirect) && !/^\W*value\W+$/i.test(before);
}

import { expect, test } from "vitest";
import { checkChange } from "../../src/checks/change.js";
import { secretsIn } from "../../src/evidence/changes/secrets.js";
import { createRedactor } from "../../src/redact/redactor.js";
import { changed } from "./events.js";

const random = ["q7Zx2KvB", "n9Wd4TgL", "c6Hy8RmJ"].join("");
const simple = ["walnut", "4821"].join("");
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const jwt = (claims) =>
  `${encode({ alg: "HS256" })}.${encode({ sub: "ada", ...claims })}.${random}`;
const google = ["AIza", "Sy", random, "p3Fs5NcQw"].join("");
const github = ["ghp", `${random}p3Fs5NcQw8Xb`].join("_");
const oauth = ["GOCSPX", `${random}p3Fs`].join("-");

test.each([
  ["concern", "app.py", `API_KEY = "${random}"`],
  ["nit", "app.js", `const weatherKey = "${random}";`],
  ["concern", "app.js", `get("https://api.acme.io/v1?api_key=${random}");`],
  ["nit", "app.js", `open("https://files.acme.io/a?viewkey=${random}");`],
  ["quiet", "app.js", `const telemetryKey = "${random}";`],
  ["quiet", "form.json", `"placeholderToken": "${random}"`],
  ["quiet", "src/locales/it.json", `"token": "${random}"`],
  ["nit", "app.rs", `/// let token = "${random}";`],
  ["nit", "app.py", `def login():\n    """Logs in.\n    token = "${random}"\n    """`],
  ["concern", "app.py", `def login():\n    """Logs in."""\n    token = "${random}"`],
  ["concern", "app.py", `SETTINGS = """\ntoken = "${random}"\n"""`],
  ["quiet", "app.rs", `#[cfg(test)]\nmod tests {\nlet token = "${random}";`],
  ["concern", "app.rs", `let token = "${random}";\n#[cfg(test)]\nmod tests {`],
  ["concern", "application.yml", `password: ${simple}`],
  ["nit", "docker-compose.yml", `POSTGRES_PASSWORD: ${simple}`],
  ["concern", "docker-compose.prod.yml", `POSTGRES_PASSWORD: ${simple}`],
  ["concern", "docker-compose.yml", `POSTGRES_PASSWORD: ${random}`],
  ["nit", "app.env", `DATABASE_URL=postgres://app:${simple}@localhost/shop`],
  ["concern", "app.env", `DATABASE_URL=postgres://app:${simple}@db.acme.io/shop`],
  ["concern", "app.js", `const token = "${jwt({})}";`],
  ["concern", "app.js", `const token = "${jwt({ exp: 99_000_000_000 })}";`],
  ["quiet", "app.js", `const token = "${jwt({ exp: 1_500_000_000 })}";`],
  ["quiet", "app.js", `const token = "${jwt({ role: "anon" })}";`],
  ["nit", "app.js", `const statement = "${jwt({})}";`],
  ["concern", "app.js", `apiKey: "${google}",`],
  ["quiet", "app.js", `apiKey: "${google}",\nauthDomain: "shop.acme.io",`],
  ["nit", "ci.sh", `# This token is public.\nTOKEN='${random}'`],
  ["quiet", "site.js", `apiKey: "${random}",\nindexName: "manual",`],
  ["quiet", "rfc/rfc1.txt", `token=${random}`],
  ["nit", "contrib/proxy.cfg", `cookie_secret="${random}"`],
  ["concern", "app.ts", `const apiToken: string = "${random}";`],
  ["concern", "app.py", `SECRET_KEY = os.getenv("SECRET_KEY", "${random}")`],
  ["concern", "app.js", `headers: { Authorization: "Bearer ${random}" }`],
  ["concern", "pod.yml", `- name: API_TOKEN\n  value: ${random}`],
  ["nit", "A.java", `Algorithm<Password, Key> wrap = find("${random}");`],
  ["nit", "a.test.js", `// Not a real token.\nconst token = "${github}";`],
  ["blocker", "a.test.js", `const token = "${github}";`],
  ["blocker", "a.js", `// Not a real token.\nconst token = "${github}";`],
  ["quiet", "a.test.js", `const part = "${["r8", "c8", `${random}-Ska`].join("_")}";`],
  [
    "quiet",
    "docs/a.md",
    `key: whsec_${Buffer.from("kdjfhskdjfhwoeiruwlekjfhsd").toString("base64url")}`,
  ],
  ["blocker", "docs/a.md", `key: whsec_${random}`],
  ["concern", "login.ts", `const CLIENT_SECRET = "${oauth}";`],
  ["blocker", "app.env", `CLIENT_SECRET=${oauth}`],
])("%s in %s, case %#", (expected, name, body) => {
  const { text, hits } = createRedactor({}).scan(body, name);
  const file = { ...changed(name, text.replace(/^/gm, "+"), "added"), hits };
  expect(hits).toHaveLength(1);
  expect(checkChange([file], secretsIn(file))[0]?.severity ?? "quiet").toBe(expected);
});

import { describe, expect, it } from "vitest";
import { createRedactor } from "../../src/redact/redactor.js";
import { ORDINARY, POSITIONS, STATEMENTS, TEMPLATES } from "./cases.js";
import { fakes, leaks } from "./fakes.js";

const redactor = createRedactor({});
const fake = fakes("detection");
const encode = (text, encoding) => Buffer.from(text).toString(encoding);
const inJson = (content) => JSON.stringify({ content });

/** The text as a file, a diff and a listing show it, and inside JSON once and twice. */
function presentations(text) {
  const lines = text.split("\n");
  const prefixed = (prefix) => lines.map((line, at) => prefix(at) + line).join("\n");
  const numbered = prefixed((at) => `${String(at + 8).padStart(6)}\t`);
  const json = inJson(`${text}\n`);
  const diffs = ["+", "-"].map((mark) => prefixed(() => mark));
  return [text, ...diffs, numbered, lines.join("\r\n"), json, inJson(json)];
}

function expectCaught(text, secret) {
  for (const shown of presentations(text)) {
    const output = redactor.text(shown);
    expect(leaks(output, secret), output).toBe(false);
  }
}

function expectKept(text) {
  for (const shown of presentations(text))
    expect(redactor.text(shown)).toBe(shown.replaceAll("\r", ""));
}

describe("a secret found by its context", () => {
  it.each(TEMPLATES)("%j", (template) => {
    for (const secret of [fake.password(), fake.symbols(), fake.human(), fake.hex(32)]) {
      expectCaught(template.replace("§", secret), secret);
    }
  });

  it.each(POSITIONS)("by its position in %j", (template) => {
    for (const secret of ["walnut4821", "Copper_falcon7", "Tundra#violin9"])
      expectCaught(template.replace("§", secret), secret);
  });

  it.each(STATEMENTS)("because nothing explains it in %j", (template) => {
    for (const secret of ["walnut4821", "copper-falcon-07", "tundraviolin2", "Copper_falcon7"])
      expectCaught(template.replace("§", secret), secret);
  });

  it.each([...POSITIONS, ...STATEMENTS])("with a digit inside its words in %j", (template) => {
    for (const secret of ["Walnut7Harbor", "lighth0use", "tundraVi0lin"])
      expectCaught(template.replace("§", secret), secret);
  });

  it.each([
    "login failed in pdf2image",
    "connect with ipv4Address",
    "auth code 0x80540BBA",
    '<b>Password:</b></td><td><input type="password">',
    "See https://github.com/acme/react-hook-kit/sessions/3f1c9a52-7be4-4d08-9a61-c25e0b7d48f3",
  ])("but not the name in %j", expectKept);

  it("as the key of an HMAC, although a hash is named before it", () => {
    const key = fake.password().replace(/\W/g, "") + ["Qz7Xk2Vb", "9Wd4TgLc"].join("");
    expectCaught(`let mac = HmacSha256::new_from_slice(b"${key}");`, key);
  });

  it("does not report what only its statement speaks for", () => {
    for (const text of [
      "queuectl add_user ana copper-falcon-07",
      "ana: what is the password?\nben: walnut4821",
      "http://ana:foo1@%HOST:%PORT/a",
    ])
      expect(redactor.scan(text).hits, text).toMatchObject([{ likely: false }]);
  });

  it.each([
    "password: §",
    "bindpw §",
    "ENV SHOP_PASS §",
    "The admin password is § for now",
    "user,password\nana,§",
    "htpasswd -b users ana '§'",
    'createUser("ana", "ana@acme.test", "§")',
    "sometool -h broker -u ana -P § --retain",
    "Test account: ana / §",
  ])("with punctuation between its words in %j", (template) => {
    const secrets = "Cand1e.Wick Lant3rn/Path Ferry:dock:17 Print3r~Jam Meadow.Lark8 Velvet_Fog#6";
    for (const secret of secrets.split(" ")) expectCaught(template.replace("§", secret), secret);
  });

  const bytes = (count) => fake.hex(2 * count).match(/../g);
  const inHex = (count) =>
    bytes(count)
      .map((byte) => `0x${byte}`)
      .join(", ");
  const SEED = "canyon piano violin harbor maple rocket puzzle walnut engine meadow tiger copper";

  it.each([
    ["var sealKey = []byte{§}", [inHex(16)]],
    ["const uint8_t key[KEY_SIZE] =\n{\n  §,\n  §,\n  §\n};", [inHex(12), inHex(12), inHex(2)]],
    [
      "fromSecretKey(Uint8Array.from([§]))",
      [
        bytes(32)
          .map((byte) => parseInt(byte, 16))
          .join(),
      ],
    ],
    ['AES.new(b"§", mode)', [`\\x${bytes(16).join("\\x")}`]],
    ['new Wallet("§")', [`0x${fake.hex(64)}`]],
    ['accounts: [\n  "§",\n]', [`0x${fake.hex(64)}`]],
    ["hash_hmac('sha256', $body, '§')", [fake.hex(40)]],
    ["My recovery phrase is §.", [SEED]],
    ["Seed phrase:\n§\n§", [SEED.slice(0, 39), SEED.slice(40)]],
    ["Recovery words:\n\n1. §\n2. §\n3. §", SEED.split(" ").slice(0, 3)],
  ])("hides a key or a seed phrase in %j, and does not report it", (template, parts) => {
    const text = parts.reduce((filled, part) => filled.replace("§", part), template);
    const { text: output, hits } = redactor.scan(text);
    for (const part of parts) expect(leaks(output, part), output).toBe(false);
    expect(hits.filter(({ likely }) => likely)).toEqual([]);
  });

  it("does not report what only its position speaks for", () => {
    const { hits } = redactor.scan("new Store('orders', 'ana', 'Copper_falcon7')", "a.js");
    expect(hits).toMatchObject([{ likely: false }]);
  });

  it.each([
    ["a key after an account's id", "search(appId, '§')", fake.hex(32)],
    ["a key as a login", "scan -Dscan.login=§", fake.hex(40)],
    ["a key after its algorithm", "time key 5 sha1 §", fake.hex(40)],
    ["a key as an answer", "ana: do you have the API key?\nben: §", fake.hex(40)],
    ["letters as an answer", "$ store read mail/password\n§", "RtnoLmaeKKuspaTe"],
    ["a code with one digit", "Recovery codes:\n§", "taeq4-mhrso"],
    ["a PIN in a sentence", "The PIN of the card is § now", "58203917"],
    ["words as an option", 'unlock-store -p "§" main', "Copper falcon7"],
    ["words after a directive", 'peer : PSK "§"', "maple river stone tiger"],
    ["words after a label", "Passwort: §", "Ahorn und Fluss 42"],
    ["words in a cell", 'user,password\nana,"§"', "Copper, falcon and more"],
    ["a passphrase", 'passphrase: "§"', "maple river stone tiger"],
    ["a passphrase with dots", "DB_PASSWORD = '§'", "maple.river.stone.tiger"],
    ["an app password", "send user=ana password=§ port=587", "qzvt hkwp mrxd lbnc"],
    ["groups in a setting", "mail.smtp.pass=§ # rotate", "Kq7d 2mZp x9Lw Tb4n Vc8r"],
    ["a word after host and user", 'ssh.connect(host, 22, "ana", "§")', "marmalade"],
    ["a word that signs", "jwt.sign(claims, '§')", "mysigningkey"],
    ["a word for a share", "net use \\\\files\\shop /user:ana §", "marmalade"],
    ["a word after a flag", "sync --password § --all", "marmalade"],
    ["a word in a connection string", "Server=db;User Id=ana;Password=§;", "marmalade"],
    ["a password with an address's signs", "amqp://ana:§@queue:5672/shop", "Tundra@sky/violin#9"],
    ["a word for FTP", "USER ana\nPASS §", "marmalade"],
    ["a word as a default", ': "${DB_PASSWORD:-§}"', "marmalade"],
    ["a default inside a default", "DB_PASSWORD=${A:-${B:-§}}", "marmalade"],
    ["the id of a bot", `https://acme.test/bot§:AA${fake.alnum(33)}/getMe`, "7391058264"],
    ["a word in a form", 'fill_in "Password", with: "§"', "marmalade"],
    ["a word under a Polish name", 'hasło = "§"', "marmolada"],
    ["a setting with other signs in it", "SECRET_KEY=§", `${fake.hex(9)}&${fake.alnum(12)}=a)b(c`],
    ["a random string with no name", 'start("§")', fake.alnum(22)],
    ["hex with no name", "MAILER=§", fake.hex(32)],
    ["a chosen password with no name", '{"ana": "§"}', fake.human()],
    ["a session cookie", "Cookie: theme=dark; remember=§", fake.alnum(26)],
    [
      "a signed URL",
      "https://acme.test/a?sv=2022-11-02&sig=§&sp=r",
      encodeURIComponent(fake.base64(32)),
    ],
    ["a DSN", "https://§@o1.ingest.acme.test/42", fake.hex(32)],
    ["a web hook", "https://discord.com/api/webhooks/123456789012345678/§", fake.alnum(68)],
    ["a JWK", '{"kty":"EC","d":"§"}', fake.alnum(43)],
    ["a password hash", "app:$apr1$abcd1234$§", fake.alnum(22)],
    [
      "a Secret whose kind comes last",
      "data:\n  smtp: §\nkind: Secret",
      encode(fake.password(), "base64"),
    ],
    [
      "bytes in such a Secret",
      "apiVersion: v1\ndata:\n  iv: §\nkind: Secret",
      fake.base64(16).replaceAll("=", ""),
    ],
    ["words in a Secret", "stringData:\n  unlock: §\nkind: Secret", "maple river stone tiger"],
    ["a line break in XML", "<env>MODE=a&#10;PW=§&#10;</env>", fake.password()],
    ["a URL inside a URL", "next=https%3A%2F%2Facme.test%2F%3Fpassword%3D§", fake.password()],
    ["a very long value", "redis-cli -a §", `${fake.password()}#${fake.hex(900)}`],
  ])("%s", (_, template, secret) => expectCaught(template.replace("§", secret), secret));

  it("uses the file name to decide what is a value", () => {
    const redact = (text, path) => redactor.scan(text, path).text;
    expect(redact(fake.hex(32), "config/master.key")).toBe("[REDACTED:secret]");
    expect(redact("password: swordfish", "db.YML")).toBe("password: [REDACTED:password]");
    expect(redact("password: Wagwoord", "locales/af.yml")).toBe("password: Wagwoord");
    expect(redact("router falcon42", "passwords.txt")).toBe("router [REDACTED:secret]");
    expect(redact('"ana" "Copper-falcon7"', "userlist.txt")).toBe('"ana" "[REDACTED:secret]"');
    expect(redact(`  OAuth: ${fake.hex(40)}`, "Podfile.lock")).not.toContain("REDACTED");
    expect(redact(`7 ${fake.hex(40)}`, "time.keys")).toBe("7 [REDACTED:secret]");
    expect(redact("bin:x:2:2:bin:/bin:/bin/false", "etc/passwd")).not.toContain("REDACTED");
    expect(redact('open(\n  "admin",\n  "walnut4821",\n)', "a.py")).not.toContain("walnut");
    expect(redact("password: swordfish", "db.ts")).toBe("password: swordfish");
  });
});

describe("a secret found by its format", () => {
  it.each([
    ["github", "ghp_", fake.alnum(36)],
    ["anthropic", "sk-ant-api03-", fake.alnum(95)],
    ["aws", "AKIA", fake.upper(16)],
    ["digitalocean", "dop_v1_", fake.hex(64)],
    ["telegram", "1234567890:AA", fake.alnum(33)],
    [
      "jwt",
      `${encode('{"alg":"HS256"}', "base64url")}.${encode('{"sub":"1"}', "base64url")}.`,
      fake.alnum(43),
    ],
    ["atlassian", "ATATT3", `${fake.alnum(170)}=${fake.hex(8).toUpperCase()}`],
    ["langsmith", "lsv2_pt_", `${fake.hex(32)}_2024061500`],
    ["token", "acme_live_", fake.hex(40)],
    ["token", "", fake.alnum(48)],
    ["encoded", "", encode(`DB_PASSWORD=${fake.password()}`, "base64")],
    ["encoded", "", encode(fake.github(), "hex")],
  ])("%s %s", (rule, prefix, body) => {
    const text = `upstream rejected ${prefix}${body} (401)`;
    expectCaught(text, body);
    const expected = `^upstream rejected \\S*\\[REDACTED:${rule}] \\(401\\)$`;
    expect(redactor.text(text)).toMatch(new RegExp(expected));
  });

  it("keeps a name that starts as a token does", () => {
    expect(redactor.text(`secret_value_for_ci=${fake.github()}`)).toBe(
      "secret_value_for_ci=[REDACTED:github]",
    );
  });
});

describe("private keys", () => {
  const lines = fake.pem("PRIVATE KEY");
  const body = lines.slice(1, -1);

  it.each([
    ["whole", lines.join("\n")],
    ["with no last line", lines.slice(0, -1).join("\n")],
    ["with no first line", lines.slice(1).join("\n")],
    ["with neither", body.join("\n")],
    ["printed by a command", ["$ cat key.der | base64", ...body].join("\n")],
    ["on one line", lines.join(" ")],
    ["joined in source code", lines.map((line) => `  "${line}\\n" +`).join("\n")],
    ["in PuTTY's format", ["Private-Lines: 5", ...body].join("\n")],
  ])("%s", (_, text) => {
    for (const line of body) expectCaught(text, line);
  });

  it("is sure of a key inside a Secret", () => {
    const { hits } = redactor.scan(
      `kind: Secret\nstringData:\n  tls: |\n    ${lines.join("\n    ")}`,
    );
    expect(hits).toMatchObject([{ rule: "private-key", sure: true }]);
  });

  it("keeps a diff's mark before a key", () => {
    expect(redactor.text(`+${body[0]}\n-${body[1]}`)).toBe(
      "+[REDACTED:key-body]\n-[REDACTED:key-body]",
    );
  });

  it("catches the short last line at the start of a hunk", () =>
    expectCaught(lines.slice(-2).join("\n"), lines.at(-2)));

  it("keeps code that only mentions the BEGIN line", () =>
    expectKept(`if (pem.startsWith("${lines[0]}")) {\n  load(pem);\n}`));
});

describe("ordinary text stays", () => {
  it.each([
    ...ORDINARY,
    `commit ${fake.hex(40)}`,
    `<img src="https://acme.test/assets/hf_logo-${fake.hex(64)}.png">`,
    'new Connector("org.acme.coyote.http11.Http11NioProtocol")',
    `request_id=${fake.uuid()} session_id=${fake.uuid()}`,
    `"integrity": "sha512-${fake.base64(64)}"`,
    `{"id":"msg_${fake.alnum(24)}","nextPageToken":"${fake.alnum(40)}"}`,
    `key: linux-node-${fake.hex(40)}`,
    `key: deps-v2-${fake.hex(16)}`,
    `<pin digest="SHA-256">${fake.base64(32)}</pin>`,
    `recipient: age1${fake.alnum(58).toLowerCase()}`,
    `PublicKey = ${fake.base64(32)}`,
    `finding ${fake.hex(12)} secret ${fake.hex(8)}`,
    fake.pem("CERTIFICATE").join("\n"),
  ])("%j", expectKept);
});

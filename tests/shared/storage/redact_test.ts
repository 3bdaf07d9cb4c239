import { Buffer } from "node:buffer";
import { join } from "node:path";
import { lintSource } from "@secretlint/core";
import { creator as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import { redact, redactText, registerSecrets } from "../../../src/shared/storage/redact.ts";
import { assert } from "../../support/assert.ts";
import { ROOT, runOrThrow } from "../../support/build.ts";
import { outsideData } from "../../support/project.ts";

// Samples are put together here, so that no file of the repository holds one.
const run = (length, alphabet = "q7RT2m9KZw4") => alphabet.repeat(length).slice(0, length);
const hex = (length) => run(length, "0f3a9c7e1");
const pem = (label, body) => ["-----BEGIN ", label, "-----\n", body, "\n-----END ", label, "-----"].join("");

Deno.test("each kind of secret is redacted at its shortest length, and only at the start of a word", () => {
  const tail = (length) => "A".repeat(length);
  const secrets = [
    ["jwt", `eyJ${tail(10)}.${tail(10)}.${tail(10)}`],
    ["anthropic", `sk-ant-${tail(20)}`],
    ["stripe", `sk_live_${tail(20)}`],
    ["slack", `xoxp-${tail(10)}`],
    ["github_pat", `ghp_${tail(36)}`],
    ["gemini", `AIza${tail(35)}`],
    ["github_pat_fine_grained", `github_pat_${tail(22)}`],
    ["github_token", `gho_${tail(36)}`],
    ["aws", `AKIA${tail(16)}`],
    ["sk", `sk-${tail(20)}`],
    ["gitlab", `glpat-${tail(20)}`],
    ["npm", `npm_${tail(36)}`],
    ["huggingface", `hf_${tail(34)}`],
    ["xai", `xai-${tail(80)}`],
    ["supabase", `sbp_${hex(40)}`],
    ["telegram", `123456789:AA${tail(33)}`],
  ];
  for (const [type, secret] of secrets) {
    for (const before of ["KEY=", "\n", "\\n", "\x1b[32m", "?token%3D"]) {
      assert.equal(redactText(`${before}${secret};`), `${before}[REDACTED:${type}];`);
    }
    assert.equal(redactText(`x${secret}`), `x${secret}`);
    assert.ok(!redactText(secret.slice(0, -1)).includes(`:${type}]`));
  }
});

Deno.test("what secretlint takes for a secret is redacted", async () => {
  const samples = [
    ["aws_secret_access_key = ", run(40)],
    ["https://hooks.slack.com/services/", `T0123ABCD/B0123ABCD/${run(24)}`],
    ["postgres://app:", run(14), "@db.invalid/app"],
    ["//registry.invalid/:_authToken=", run(36)],
    ...[
      `npm_${run(36)}`,
      `xoxb-1234567890-1234567890123-${run(24)}`,
      `sk-proj-${run(74)}T3BlbkFJ${run(74)}`,
      `sk-${run(20)}T3BlbkFJ${run(20)}`,
      `sk-ant-api03-${run(93)}AA`,
      `gsk_${run(52)}`,
      `hf_${run(34, "qRTmKZw")}`,
      `lin_api_${run(40)}`,
      `ntn_12345678901${run(35)}`,
      `SG.${run(22)}.${run(43)}`,
      `shpat_${hex(32)}`,
      `rk_live_${run(24)}`,
      `ghp_${run(36)}`,
      `github_pat_${run(22)}_${run(59)}`,
      `ghs_123456_eyJ${run(30)}.${run(60)}.${run(40)}`,
      `glpat-${run(20)}`,
      `glsa_${run(32)}_${hex(8)}`,
      `hvs.${run(95)}`,
      `vcp_${run(24)}`,
      `dapi${hex(32)}`,
      `dckr_pat_${run(27)}`,
      `figd_${run(40)}`,
      `cfut_${run(40)}${hex(8)}`,
      `tskey-auth-${run(12)}-${run(32)}`,
      pem("RSA PRIVATE KEY", `MII${run(600)}`),
    ].map((secret) => ["", secret]),
  ];
  for (const [before, secret, after = ""] of samples) {
    const content = `See ${before}${secret}${after} here`;
    const { messages } = await lintSource({
      source: { content, filePath: ".npmrc", contentType: "text" },
      options: { config: { rules: [{ id: "recommended", rule: recommended }] }, noPhysicFilePath: true },
    });
    assert.ok(messages.length > 0, `secretlint does not know ${content}`);
    assert.equal(redactText(content).replace(/\[REDACTED:\w+\]/, "#"), `See ${before}#${after} here`);
  }
});

Deno.test("a private key is redacted inside JSON, with headers, and when it was cut off", () => {
  const key = pem("EC PRIVATE KEY", `${run(64)}\n${run(64)}`);
  assert.equal(redactText(JSON.stringify({ key })), '{"key":"[REDACTED:pem]"}');
  assert.equal(redactText(pem("RSA PRIVATE KEY", `Proc-Type: 4,ENCRYPTED\n\n${run(64)}`)), "[REDACTED:pem]");
  assert.equal(redactText(`${key.slice(0, key.indexOf("-----END"))}and so on`), "[REDACTED:pem]\nand so on");
});

Deno.test("a password in a URL is redacted, in keys too, and a port is not", () => {
  const found = new Set();
  const url = (password) => ["db://me:", password, "@db.invalid/x"].join("");
  const redacted = redact({ [url("p@ss")]: ["http://web.invalid:8080/a@b"] }, found);
  assert.deepEqual(redacted, { [url("[REDACTED:password]")]: ["http://web.invalid:8080/a@b"] });
  assert.deepEqual([...found], ["password"]);
  assert.deepEqual(redact(redacted), redacted);
});

Deno.test("names, paths, placeholders and public keys stay as they are", () => {
  for (
    const text of [
      "pip install sk-video-processing-helpers-2024",
      "packages/sk-admin-dashboard-components-v2/index.ts and docs/sk-proj-Planning-Notes-For-Q3.md",
      "sk-internationalizations, sk-SemanticKernelPlannerCore and sk-ant-colony-optimisation-library",
      "SLACK_TOKEN=xoxb-your-bot-token, glpat-put-your-own-token-here",
      `ghp_${"x".repeat(36)}`,
      "npm_config_registry, npm_package_dependencies_something_long_enough and hf_hub_download",
      "amqp://guest:$RABBIT_PASSWORD@mq redis://:{{password}}@cache mysql://root:<password>@db ftp://u:%s@host",
      "https://user:****@host and https://name:your-password@host",
      "http://127.0.0.1:3000;ops@example.invalid",
      "Authorization: Bearer $TOKEN, or Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_HERE",
      "_authToken=${NPM_TOKEN}",
      "apps/sk-admin-k8s-i18n-oauth2-console and sk-proj-e2e-tests-for-S3-uploads",
      "uses: docker://alpine:3.20@sha256:0f3a9c7e1",
      "pg://app:$dbPassword@db pg://app:$${PASS}@db pg://app:\\${PASS}@db pg://app:your-db-password@db pg://a:$1@db",
      pem("PUBLIC KEY", run(200)),
      pem("CERTIFICATE", run(200)),
      pem("PRIVATE KEY", "(your key)"),
    ]
  ) assert.equal(redactText(text), text);
});

Deno.test("the values of secret-looking variables are hidden however they are printed, and other values are not", () => {
  const hidden = {
    SHOP_DB_PASSWORD: 'tide "and" time\\',
    PGPASSWORD: "correct-horse-1",
    SIGNING_KEY: `/${run(39)}`,
    SECRET_KEY_BASE: "plain-lower-case-words",
    deployToken: "0123456789ab",
    secretKey: "camel-case-name",
    SHOP_ACCESSKEY2: "joined-and-numbered",
  };
  const kept = {
    SHORT_TOKEN: "only-eleven",
    GOOGLE_APPLICATION_CREDENTIALS: "/srv/keys/Service.json",
    SSH_AUTH_SOCK: "agent-socket-1234",
    GIT_AUTHOR_NAME: "A Long Author Name",
    TOKEN_URL: "https://login.invalid/token",
    STRIPE_PUBLISHABLE_KEY: "pk-shown-to-everyone",
    GIT_CONFIG_KEY_0: "safe.directory",
    DEPLOY_SECRETS: "/Users/Someone/secrets",
    SSH_KEY: "keys/deploy-key.pem",
    AUTH_ISSUER: "https://issuer.invalid",
    OLDPWD: "relative/old/folder",
    API_TOKEN: "${VAULT_API_TOKEN}",
    TOKENIZERS_PARALLELISM: "false-and-long-enough",
  };
  registerSecrets({ ...hidden, ...kept, DATABASE_URL: ["postgres://app:", "twelve-letters", "@db/app"].join("") });
  for (const [name, value] of Object.entries(hidden)) {
    for (const shown of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]) {
      assert.equal(redactText(`<${shown}>`), `<[REDACTED:${name}]>`);
    }
  }
  assert.equal(redactText("password: twelve-letters"), "password: [REDACTED:DATABASE_URL]");
  for (const value of Object.values(kept)) assert.equal(redactText(value), value);
});

Deno.test("a value is hidden when it is coloured, wrapped, encoded or shortened", () => {
  const [words, random] = ["lantern-harbour-<&>-otter", "github_pat_Zp4Lw9Xc2Vb7Nm1Qs8Df3Gh6Jk0Ty5"];
  registerSecrets({ WORDS_SECRET: words, RANDOM_TOKEN: random, DB: "Server=db;Password=quiet-meadow-7;Port=1" });
  const base64 = (text) => Buffer.from(text).toString("base64");
  for (const [value, mark] of [[words, "[REDACTED:WORDS_SECRET]"], [random, "[REDACTED:RANDOM_TOKEN]"]]) {
    const [start, rest] = [value.slice(0, 7), value.slice(7)];
    const printed = [
      `${start}\x1b[1;31m${rest}`,
      `${start}\r\n    ${rest}`,
      base64(value),
      base64(value).replace(/.{20}/g, "$&\n").trim(),
      Buffer.from(value).toString("hex"),
    ];
    for (const text of printed) {
      assert.equal(redactText(`a\n \x1b[0m${text}\n b ${text}\x1b[0m`), `a\n \x1b[0m${mark}\n b ${mark}\x1b[0m`);
    }
    for (const user of ["a:", "ab:", "abc:"]) {
      assert.match(redactText(base64(`${user}${value}!`)), /^.{1,8}\[.*\].{0,4}$/);
    }
  }
  assert.equal(redactText("<p>lantern-harbour-&lt;&amp;&gt;-otter</p>"), "<p>[REDACTED:WORDS_SECRET]</p>");
  assert.equal(redactText(`expected '…${random.slice(14, 32)}…'`), "expected '…[REDACTED:RANDOM_TOKEN]…'");
  assert.equal(redactText("denied for quiet-meadow-7"), "denied for [REDACTED:DB]");
  for (const text of ["the lantern-harbour-road", "tokens start with github_pat_"]) {
    assert.equal(redactText(text), text);
  }
});

/** Each line that redaction would change, in the files under `folder`. */
async function hitsIn(folder, files) {
  assert.ok(files.length > 20);
  const texts = await Promise.all(files.map((file) => Deno.readTextFile(join(folder, file)).catch(() => "")));
  return files.flatMap((file, index) =>
    redactText(texts[index]).split("\n").filter((line) => line.includes("[REDACTED:") && !texts[index].includes(line))
      .map((line) => `${file}: ${line}`)
  );
}

Deno.test("nothing in the product's own source and manual is taken for a secret", async () => {
  const files = await runOrThrow("git", ["ls-files", "-z", "--", ":!tests", ":!*.png"]);
  assert.deepEqual(await hitsIn(ROOT, files.split("\0").filter(Boolean)), []);
});

for (const corpus of ["adr-corpus", "adr-more"]) {
  const folder = outsideData(corpus);
  Deno.test(`nothing in the decision records of ${corpus} is taken for a secret`, { ignore: !folder }, async () => {
    const files = (await runOrThrow("find", [".", "-type", "f"], { cwd: folder })).split("\n").filter(Boolean);
    assert.deepEqual(await hitsIn(folder, files), []);
  });
}

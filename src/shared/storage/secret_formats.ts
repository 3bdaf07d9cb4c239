// What secrets look like. The vendors' formats cover secretlint's recommended rules, which a test compares.

export interface SecretFormat {
  /** Shown in the replacement, as in `[REDACTED:aws]`. */
  type: string;
  /** Matches the secret alone, without the text around it. */
  pattern: RegExp;
  /** Tells ordinary text that has the same shape. */
  isHarmless(match: string): boolean;
}

/** `sk-learn-compatible-estimators` is made of such parts, or of short ones such as `k8s`. A random token is not. */
const WORD = /^(?:(?:[a-z]{1,20}|[A-Z]{1,16}|[a-z]{0,16}(?:[A-Z][a-z]{2,15})+)?\d{0,8}|[a-z\d]{1,5}|[A-Z\d]{1,4})$/;

/** Whether a name or path holds nothing but words. */
export function isWords(text: string): boolean {
  return text.split(/[-_./]/).every((part) => WORD.test(part));
}

function isName(text: string): boolean {
  return isWords(text) && (text.split(/[-_./]/).length > 2 || /[a-z][A-Z]/.test(text));
}

/** A token as manuals show it: `ghp_xxxx…`, or Amazon's keys that end in `EXAMPLE`. */
function isSample(text: string): boolean {
  return /(?:x{12}|X{12}|EXAMPLE(?:KEY)?)$/.test(text);
}

const PLACEHOLDERS: readonly RegExp[] = [
  // ${DB_PASSWORD}, $(cat file), $PASS, $dbPassword, $env:PASS and $1, also with the dollar escaped.
  /^[\\$]?\$(?:[{(].*|(?:env:)?[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)$/,
  // <password>, {{ secret }}, %(password)s, %PASSWORD%, %s, *** and PASSWORD.
  /^(?:[#%\\]?[{<[(].*[}>\])]s?|%\w+%|%[sv]|[*.…xX]+|[A-Z_]{4,32})$/,
  /^(?:(?:your|my|db|database|user|access|api)[-_]?){0,2}(?:pass|passwd|password|pwd|pw|secret|token)(?:[-_]?here)?$/i,
];

/** Whether text stands in for a secret. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDERS.some((pattern) => pattern.test(text));
}

/** A prefix counts only at the start of a word, so `task-…` holds no `sk-` key. An escaped line break ends a word. */
function token(type: string, pattern: RegExp): SecretFormat {
  return {
    type,
    pattern: new RegExp(String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|\[[\d;]{1,12}m|%[0-9A-F]{2})(?:${pattern.source})`, "g"),
    isHarmless: (match) => isName(match) || isSample(match),
  };
}

/** A value with no prefix of its own, known by the name before it. */
function labelled(type: string, label: RegExp, value: RegExp): SecretFormat {
  return {
    type,
    pattern: new RegExp(
      String.raw`(?=\S)(?<=(?:${label.source})["']?[ \t]{0,8}[:= ][ \t]{0,8}["']?)${value.source}`,
      "gi",
    ),
    isHarmless: (match) => isName(match) || isSample(match) || isPlaceholder(match),
  };
}

/** In order: a narrower format comes before any wider one that would also match. */
export const SECRET_FORMATS: readonly SecretFormat[] = [
  {
    type: "pem",
    // The body is base64, perhaps after headers or with escaped line breaks. Output that was cut off has no last line.
    pattern:
      /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){1,16384}-----END [A-Z0-9 ]{1,40}-----|(?:(?:\s|\\[rn]){1,40}[A-Za-z0-9+/=]{40,})+)/g,
    isHarmless: (match) => !/[A-Za-z0-9+/=]{16}/.test(match),
  },
  token("github_token", /(?<![_-])ghs_\d{1,20}_[\w-]+\.[\w-]+\.[\w-]+|gh[sour]_[A-Za-z0-9]{36,}/),
  token("github_pat", /ghp_[A-Za-z0-9]{36,}/),
  token("github_pat_fine_grained", /github_pat_\w{22,}/),
  token("gitlab", /gl(?:pat|ptt|dt|rt|cbt|oas|soat)-[\w-]{20,}(?:\.[0-9a-z]{2}\.?[0-9a-z]{7}\b)?/),
  token("1password", /ops_ey[A-Za-z0-9+/=]{100,}/),
  token("jwt", /(?<![_-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/),
  token("anthropic", /sk-ant-[\w-]{20,}/),
  token("sk", /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|sk-(?![a-z]+\b)[A-Za-z0-9]{20,}/),
  token("gemini", /AIza[\w-]{35}/),
  token("google_oauth", /GOCSPX-[\w-]{28}|ya29\.[\w-]{50,}/),
  token("groq", /gsk_[A-Za-z0-9]{52}/),
  token("huggingface", /hf_[A-Za-z0-9]{34,}/),
  token("aws", /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/),
  labelled("aws", /secret[_ ]?access[_ ]?key|aws_secret_key|session_?token/, /[A-Za-z0-9/+]{40,}=*/),
  labelled("azure", /AccountKey|SharedAccessKey/, /[A-Za-z0-9/+]{43,}=*/),
  token("npm", /npm_[A-Za-z0-9]{36,}/),
  labelled("npm", /_authToken/, /[\w/+-]{20,}=*/),
  token("pypi", /pypi-AgE[\w-]{50,}/),
  token("docker", /dckr_(?:pat|oat)_[\w-]{27,}/),
  token("stripe", /[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,}/),
  token("slack", /(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}/),
  token("slack", /(?<=hooks\.slack\.com\/services\/)T[A-Z0-9]+\/B[A-Z0-9]+\/[A-Za-z0-9]{20,}/),
  token("sendgrid", /SG\.[\w-]{22}\.[\w-]{43}/),
  token("shopify", /shp(?:pa|ca|at|ss)_[A-Za-z0-9]{32,}/),
  token("linear", /lin_api_\w{32,}/),
  token("notion", /ntn_\d{11}[A-Za-z0-9]{35}/),
  token("figma", /figd_[\w-]{40,}/),
  token("grafana", /glc_[A-Za-z0-9+/]{32,}=*|glsa_[A-Za-z0-9]{32}_[A-Fa-f0-9]{8}/),
  token("vault", /hv[sbr]\.[\w-]{24,}/),
  token("vercel", /vc[piark]_[A-Za-z0-9]{20,}/),
  token("databricks", /dapi[A-Fa-f0-9]{32}(?:-\d)?/),
  token("digitalocean", /do[por]_v1_[a-f0-9]{64}/),
  token("cloudflare", /cf(?:k|ut|at)_[A-Za-z0-9]{48}/),
  token("tailscale", /tskey-[a-z]{2,20}-\w{8,}-\w{16,}/),
  token("age", /AGE-SECRET-KEY-1[A-Z0-9]{58}/),
  token("atlassian", /ATATT3[\w=-]{100,}/),
  token("discord", /(?<=discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/)[\w-]{60,}/),
  token("doppler", /dp\.(?:pt|ct|sa|st(?:\.[\w-]{2,35})?)\.[A-Za-z0-9]{40,}/),
  token("netlify", /nfp_[A-Za-z0-9]{36,}/),
  token("perplexity", /pplx-[A-Za-z0-9]{48,}/),
  token("planetscale", /pscale_(?:tkn|pw|oauth)_[\w-]{32,}/),
  token("postman", /PMAK-[a-f0-9]{24}-[a-f0-9]{34}/),
  token("pulumi", /pul-[a-f0-9]{40}/),
  token("replicate", /r8_[A-Za-z0-9]{37}/),
  token("rubygems", /rubygems_[a-f0-9]{48}/),
  token("sentry", /sntry[su]_[\w+/=]{60,}/),
  token("square", /sq0(?:atp|csp)-[\w-]{22,}/),
  token("supabase", /sbp_[a-f0-9]{40}|sb_secret_[\w-]{30,}/),
  token("telegram", /(?:bot)?\d{8,10}:AA[\w-]{33}/),
  token("terraform", /[A-Za-z0-9]{14}\.atlasv1\.[\w-]{60,}/),
  token("xai", /xai-[A-Za-z0-9]{80}/),
  labelled("bearer", /Authorization["']?: ?["']?(?:Bearer|Basic|token)/, /[\w.~/+-]{20,}=*/),
  {
    type: "password",
    // In `docker://alpine:3.20@sha256:…`, a tag is followed by a digest.
    pattern: /(?<=:\/\/[^\s:/@]{0,256}:)[^\s/?#"'`]{1,512}(?=@(?!sha256:))/g,
    // In `http://localhost:8080,ann@example.com`, a port is followed by an address.
    isHarmless: (match) => isPlaceholder(match) || /^\d{1,5}[,;)\]>|]/.test(match),
  },
];

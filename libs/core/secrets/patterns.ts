interface SecretPattern {
  kind: string;
  pattern: RegExp;
}

const PLACEHOLDER = String.raw`(?!your|example|change|placeholder|xxx|dummy|process\.env|os\.environ)`;

/** Every repetition is bounded or anchored to a rare prefix, so that scanning stays linear in the text. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  {
    kind: 'private key',
    pattern: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  },
  { kind: 'Anthropic key', pattern: /sk-ant-[\w-]{16,}/g },
  {
    kind: 'API key',
    pattern: /(?<![a-z0-9-])(?:sk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[a-z0-9]{24,})|[sr]k_live_\w{16,})/gi,
  },
  { kind: 'GitHub token', pattern: /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/g },
  { kind: 'Telegram bot token', pattern: /\d{6,12}:[\w-]{34,}/g },
  { kind: 'agent token', pattern: /zaf_[0-9a-f]{40}/g },
  { kind: 'Slack token', pattern: /xox[abeprs]-[\w-]{10,}/g },
  { kind: 'Discord token', pattern: /\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g },
  {
    kind: 'AWS key',
    pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|aws_?secret[\w ]{0,16}["']?\s{0,3}[:=]\s{0,3}["']?[\w/+]{40}/gi,
  },
  { kind: 'Google key', pattern: /AIza[\w-]{35}/g },
  {
    // The same 64 hex digits are public when they are in a block explorer's link, or labelled as a checksum.
    kind: 'wallet key',
    pattern: /\b(?<!\/(?:tx|txs|txn|transactions?|block|op)\/|sha-?256[:= ]{1,2})(?:0x)?[0-9a-f]{64}\b/gi,
  },
  {
    kind: 'seed phrase',
    pattern:
      /(?:(?:seed|recovery|secret) (?:phrase|words)|mnemonic)(?: is)?\s{0,3}[:=]\s{0,3}["']?(?:[a-z]{3,8}[\s,]{1,3}){11,23}[a-z]{3,8}/gi,
  },
  {
    kind: 'address with a password',
    pattern: /\b[a-z+]{3,12}:\/\/[^\s:/@]{0,64}:(?![<$*{]|password@)[^\s/@]{3,256}@[^\s"']+/gi,
  },
  { kind: 'bearer token', pattern: /\bBearer (?=[\w.~+/-]{0,200}\d)[\w.~+/-]{24,}=*/g },
  {
    kind: 'secret setting',
    pattern: new RegExp(
      String.raw`\b[A-Z0-9_]{0,40}(?:API_KEY|PRIVATE_KEY|SECRET|SECRET_KEY|TOKEN|PASSWORD)=["']?${PLACEHOLDER}(?!0x[0-9a-fA-F]{40}\b)[\w+/.:-]{12,}`,
      'g',
    ),
  },
];

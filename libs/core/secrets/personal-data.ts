interface PersonalPattern {
  kind: string;
  pattern: RegExp;
  confirm?(match: string): boolean;
}

const digitsOf = (text: string) => (text.match(/\d/g) ?? []).map(Number);

function passesLuhn(number: string): boolean {
  const weighted = digitsOf(number)
    .toReversed()
    .map((digit, index) => (index % 2 === 0 ? digit : ((digit * 2) % 10) + Math.floor(digit / 5)));
  return weighted.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

const PATTERNS: readonly PersonalPattern[] = [
  { kind: 'an email address', pattern: /[\p{L}\d._+-]@[\p{L}\d-]{1,63}\.\p{L}{2}/gu },
  { kind: 'a social security number', pattern: /\b\d{3}-\d{2}-\d{4}\b/g },
  // After a slash or an equals sign, a long number is an id in a link.
  { kind: 'a card number', pattern: /(?<![\w/=.-])[2-6](?:[ -]?\d){12,18}(?![\w-])/g, confirm: passesLuhn },
  { kind: 'a phone number', pattern: /(?<![\w/=.])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b/g },
  {
    kind: 'a phone number',
    pattern: /(?:(?<!\w)\+|\b(?:phone|tel|mobile|cell|whatsapp|call|text)\b[^\d\n]{0,16})\d[\d ().-]{6,20}\d/gi,
    confirm: (match) => digitsOf(match).length >= 9 && !/\d{4}-\d\d-\d\d/.test(match),
  },
  { kind: 'a date of birth', pattern: /\b(?:dob|date of birth|birth ?date|birthday|born on)\b[^\d\n]{0,20}\d/gi },
  { kind: 'a home address', pattern: /\b(?:home address|(?:lives?|living|resides?) at)\b[^\d\n]{0,8}\d/gi },
];

/**
 * The kind of the first personal data in the text. Names and health details follow no pattern, so they are not found.
 */
export function findPersonalData(text: string): string | undefined {
  const plain = text.normalize('NFKC');
  return PATTERNS.find((rule) => plain.match(rule.pattern)?.some((match) => rule.confirm?.(match) ?? true))?.kind;
}

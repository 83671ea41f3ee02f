// A spreadsheet runs a cell that starts with one of these signs as a formula, unless an apostrophe comes first. Text
// that already starts with apostrophes and a sign gets one more, so that removing one always restores the text.
const SIGN = String.raw`'*[=+\-@\t\r＝＋－＠]`;
const RISKY = new RegExp(`^(?=${SIGN})`);
const GUARDED = new RegExp(`^'(?=${SIGN})`);

export const guard = (text: string) => text.replace(RISKY, "'");
export const unguard = (text: string) => text.replace(GUARDED, '');

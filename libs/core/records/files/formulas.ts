// A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first. Text that already
// starts so gets one more, so that taking one off again always gives the text back.
const SIGN = String.raw`'*[=+\-@\t\r＝＋－＠]`;
const RISKY = new RegExp(`^(?=${SIGN})`);
const GUARDED = new RegExp(`^'(?=${SIGN})`);

export const guard = (text: string) => text.replace(RISKY, "'");
export const unguard = (text: string) => text.replace(GUARDED, '');

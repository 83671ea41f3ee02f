import { folded } from '../names.js';

const TOTAL = String.raw`(?:(?:grand|sub|running|overall)[ -]?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale?|totaal`;
const OF_WHAT = String.raw`income|revenue|expenses?|expenditure|costs?|spen[dt]|pledge[ds]|commit(?:ted|ments)|budget|amount|due|paid|in|out|\d+(?: \w+)?`;

const TOTAL_ALONE = new RegExp(`^(?:(?:${OF_WHAT}) )?(?:${TOTAL})(?: (?:${OF_WHAT}))?$|\\bsub ?total\\b`);
const MENTIONS_TOTAL = new RegExp(`^(?:${TOTAL})\\b|\\b(?:${TOTAL})$`);
const RESULT = /^(?:net|balance|remaining|difference|surplus|deficit|profit|left|average|count)\b/;

export interface Figures {
  /** The row's first cell of text, or '' if it has only numbers. */
  label: string;
  /** Whether the row has other text too, such as a kind or a status. */
  hasChoices: boolean;
  /** Whether it has anything besides its label, numbers and choices. */
  hasDetails: boolean;
  hasNumbers: boolean;
  amount?: number;
}

/** Recognises the rows that add up other rows. It must be shown every row, in order. */
export class Totals {
  private all = 0;
  /** The amounts since the last total. */
  private section = { sum: 0, count: 0 };
  private hasSeenTotal = false;

  isTotal(row: Figures): boolean {
    const isTotal = this.looksLikeTotal(row);
    if (isTotal) {
      this.hasSeenTotal = true;
      this.startSection();
    } else if (row.amount !== undefined) {
      this.all += row.amount;
      this.section = { sum: this.section.sum + row.amount, count: this.section.count + 1 };
    }
    return isTotal;
  }

  startSection(): void {
    this.section = { sum: 0, count: 0 };
  }

  /** A vendor may be called "Total Wine", so such a label counts only beside the sum of the rows above it. */
  private looksLikeTotal({ label, hasChoices, hasDetails, hasNumbers, amount }: Figures): boolean {
    const words = folded(label.slice(0, 100))
      .replace(/\(.*\)|[^\p{L}\p{N}]+/gu, ' ')
      .trim();
    const { sum, count } = this.section;
    const equals = (total: number) => amount !== undefined && amount > 0 && Math.abs(amount - total) < 0.05;
    const addsUp = equals(sum) || equals(this.all);
    const isBare = hasNumbers && !hasChoices && !hasDetails;

    if (!label) return isBare && addsUp;
    if (TOTAL_ALONE.test(words)) return addsUp || (!hasDetails && (hasNumbers || /\d/.test(words)));
    if (MENTIONS_TOTAL.test(words)) return addsUp && (count !== 1 || isBare);
    return this.hasSeenTotal && count === 0 && isBare && RESULT.test(words);
  }
}

import type { DateTime } from 'luxon';

export const NIGHT = /\b(?:to)?night\b/i;

/** Ways of writing dates that chrono cannot parse, each with a replacement that it can. */
const SPELLINGS: [RegExp, string][] = [
  [/[–—]/g, ' - '],
  [/^(?:by )?(?:eod|end of (?:the )?day)$/gi, 'today'],
  [/@(?= ?\d\d?$)/g, ' at '],
  [/[@()|;!"“”]|\b(?:eod|end of (?:the )?day)\b/gi, ' '],
  // chrono puts the small hours of a night on the wrong day, so it gets only the day and the clock.
  [/(?<=\b(?:to)?night\b.*)\b(?:12 ?)?midnight|\b(?:12 ?)?midnight(?=.*\b(?:to)?night\b)/gi, '12am'],
  [/(?<=\b(?:to)?night),? +(?=\d\d?$)/gi, ' at '],
  [/\btonight\b/gi, 'today'],
  [/\blast night\b/gi, 'yesterday'],
  [/ (?:at )?night\b/gi, ' '],
  [/\b12 ?noon\b/gi, 'noon'],
  [/\b(?:tmrw?|tomm?orr?ow)\b/gi, 'tomorrow'],
  [/\b(?:the )?day after tomorrow\b/gi, 'in 2 days'],
  [/\b(tue|wed)s\b/gi, '$1'],
  [/(?<=\d)([ap])\b(?!\.m)/gi, '$1m'],
  [/(?<!\bin |\+)\b(1[3-9]|2[0-3])h\b/gi, '$1:00'],
  [/(?<!\bin |\+)\b(\d\d?)h(\d\d)\b/gi, '$1:$2'],
  // Otherwise chrono reads "Jan 4 - 8 pm" as the days from the 4th to the 8th.
  [/(?<=\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d\d?) +- +(?=\d\d? [ap]m)/gi, ' at '],
  [/\b(?=eastern|central|mountain|pacific)(\w)\w+(?: time)?/gi, '$1T'],
];

export const DAY_ALONE = /^(?:on |by )?(?:the )?(\d\d?)(?:st|nd|rd|th)(?=$|,? (?:at )?\d\d?(?::\d\d| ?[ap]m))/i;

export function respell(typed: string, now: DateTime): string {
  const text = SPELLINGS.reduce((all, [pattern, spelling]) => all.replace(pattern, spelling), typed);
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(DAY_ALONE, (_, day: string) => {
      const month = Number(day) < now.day ? now.plus({ months: 1 }) : now;
      return `${month.setLocale('en-US').monthShort} ${day}`;
    });
}

/** People write PST in summer too, and mean local time there. MST is left out, because Arizona keeps it all year. */
const US_ZONES: [RegExp, string][] = [
  [/\bE[SD]?T$/i, 'America/New_York'],
  [/\bC[SD]?T$/i, 'America/Chicago'],
  [/\bMD?T$/i, 'America/Denver'],
  [/\bP[SD]?T$/i, 'America/Los_Angeles'],
];

export function usZoneIn(text: string): string | undefined {
  const words = text.split(/[^a-z]+/i);
  return US_ZONES.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}

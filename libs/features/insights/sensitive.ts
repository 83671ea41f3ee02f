import { findSecret } from '#secrets';

const words = (list: string) =>
  new RegExp(
    String.raw`\b(?:${list
      .trim()
      .split(/\s*[,\n]\s*/)
      .join('|')})\b`,
    'i',
  );

/** Sensitive topics. The model is also told to avoid them; this list catches what it lets through. */
const MATTERS: [matter: string, pattern: RegExp][] = [
  ['a secret', /\[[\w\s'-]{1,40} removed\]/],
  [
    'a secret',
    words(String.raw`
      pass(?:word|code|phrase)s?, (?:door|gate|alarm|access|lock ?box|safe|pin) (?:code|combination|number)s?, pin is
      seed phrase, recovery phrase, private key, api key, confidential, off the record, (?:don['’]t|do not) tell`),
  ],
  [
    'health',
    words(String.raw`
      diagnos\w+, cancer, chemo\w*, diabet\w+, insulin, pregnan\w+, miscarriage, abortion, hiv, epilep\w+, asthma, allerg\w+
      medications?, meds, medical (?:condition|leave|history), prescriptions?, surgery, therapy, therapist, rehab, in recovery
      addict(?:ion)?, alcoholism, sober, depress(?:ed|ion), anxiety, bipolar, adhd, autis\w+, ptsd, suicid\w+, mental health
      disabilit\w+, illness, disease, hospitali[sz]ed, in (?:the )?hospital, (?:is|am|was|been) (?:ill|unwell)`),
  ],
  [
    'a personal matter',
    words(String.raw`
      (?:is|am|I['’]m|are) (?:gay|lesbian|bisexual|trans|transgender|queer|muslim|jewish|christian|catholic|hindu|atheist|undocumented)
      sexual orientation, immigration status, divorc\w+, an affair, arrested, criminal record, on (?:parole|probation)
      bankrupt\w*, in debt, salary, evicted, home address, lives? at \d+, date of birth, social security, ssn`),
  ],
  ['contact details', /[\w.+-]@[\w-]+\.[a-z]{2}|\+\d[\d ()-]{8,16}\d|\b\d{3}\)?[ .-]\d{2,3}[ .-]\d{4}\b/i],
];

/** What makes a text unfit to learn from, if anything. */
export function sensitiveMatterIn(text: string): string | undefined {
  return findSecret(text) ? 'a secret' : MATTERS.find(([, pattern]) => pattern.test(text))?.[0];
}

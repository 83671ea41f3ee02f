import type { z } from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  date: 'a date',
  array: 'a list',
};

const FORMATS: Record<string, string> = {
  url: 'a web address, such as https://example.org',
  email: 'an email address',
  date: 'a date, such as 2027-10-03',
  datetime: 'a time, such as 2027-10-03T20:00:00Z',
};

const figure = (limit: number | bigint) => limit.toLocaleString('en-US');

/** Plain words for what is wrong with a field. A message that its schema gives takes precedence. */
export const plainProblem: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be ${KINDS[issue.expected] ?? 'a set of fields'}`;
    case 'too_small': {
      const least = figure(issue.minimum);
      if (issue.origin !== 'string' && issue.origin !== 'array')
        return issue.inclusive ? `must be ${least} or more` : `must be more than ${least}`;
      if (least === '1') return 'must not be empty';
      return `must have at least ${least} ${issue.origin === 'string' ? 'characters' : 'items'}`;
    }
    case 'too_big': {
      const most = figure(issue.maximum);
      if (issue.origin === 'string') return `is longer than ${most} characters`;
      if (issue.origin === 'array') return `has more than ${most} items`;
      return issue.inclusive ? `must be ${most} or less` : `must be less than ${most}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_format':
      return `must be ${FORMATS[issue.format] ?? 'in the expected form'}`;
    case 'unrecognized_keys':
      return `There is no field called ${issue.keys.join(' or ')}`;
    default:
      return 'is not valid';
  }
};

/** "title: is missing; url: must be a web address". The portal's forms put their own labels in place of the names. */
export function describeProblems({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ');
}

/** `2027-01` for `2027-01-04`. */
export const monthOf = (day: string) => day.slice(0, 7);

export const MEMBER_SCOPE_PREFIX = 'member/';

/** The keys of the running totals in `Budget`. They are stored, so changing one starts its total again from zero. */
export const budgetScope = {
  month: (day: string) => `month/${monthOf(day)}`,
  work: (day: string) => `work/${monthOf(day)}`,
  botDay: (day: string, bot: string) => `day/${day}/${bot}`,
  memberDay: (day: string, bot: string, memberId: string) => `${MEMBER_SCOPE_PREFIX}${day}/${bot}/${memberId}`,
  /** What the owner's figure adds to every bot's day. Only the day of a restore has this total. */
  unseen: (day: string) => `unseen/${day}`,
  allowance: (name: string) => `allowance/${name}`,
};

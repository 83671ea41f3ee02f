const FILLER = new Set(
  `a about all also always an and any are as at be been but by can do does for from had has have he her his i if in into is it its
   me my of on or our s she should so than that the their them they this to us was we were when which who will with would you your`.split(
    /\s+/,
  ),
);

/** The words that carry a text's meaning, without their endings. */
export function termsOf(text: string): Set<string> {
  const plain = text
    .normalize('NFKD')
    .replace(/\p{Mn}/gu, '')
    .toLowerCase()
    .replace(/n['’]t\b/g, ' not');
  const words = plain.match(/\p{Ideographic}|[\p{L}\d]+/gu) ?? [];
  return new Set(
    words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=\p{L}{3})(?:ing|ed|es|e|s)$/u, '')),
  );
}

export function countShared(a: Set<string>, b: Set<string>): number {
  let count = 0;
  for (const term of a) if (b.has(term)) count++;
  return count;
}

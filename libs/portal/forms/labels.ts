/** The API starts a field's problem with the field's name, as in "projectStatus: is too long; url: is missing". */
const FIELD = /(^|; )([a-z]\w*)(?:\.\w+)*: (?=(is |must |has |holds )?)/g;

/** The label of the field with this `name`. If several forms have one, it is the one that holds the value sent. */
function labelOf(name: string, value: unknown): string | undefined {
  const fields = [...document.querySelectorAll<HTMLInputElement>(`:is(input, textarea, select)[name="${name}"]`)];
  const field = fields.find((each) => each.value === value) ?? fields.at(-1);
  // Only the first text, because a label may also hold its field and a hint.
  return field?.labels?.[0]?.firstChild?.textContent?.replace(/\(optional\)/, '').trim();
}

/** `todayUsd` as "Today usd". */
const spelledOut = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** Makes a refusal name each field as the page labels it. `sent` is the request's input. */
export function withLabels(message: string, sent: object): string {
  const labelled = message.replace(FIELD, (whole, separator: string, name: string, verb?: string) => {
    const label = labelOf(name, Reflect.get(sent, name)) ?? (name in sent ? spelledOut(name) : undefined);
    return label ? `${separator && '. '}${label}${verb ? '' : ':'} ` : whole;
  });
  return labelled === message || /[.?]$/.test(labelled) ? labelled : `${labelled}.`;
}

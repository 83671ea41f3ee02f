import { z } from 'zod';
import { Refusal } from '#errors';
import { type Caller, type Command, defineOperation, type Operation } from '#skill';
import { type Collection, columnsOf, type Input, requiredFields, type Verb } from './collection.js';
import type { Column } from './columns.js';
import { lookUp, save, showChange } from './listing.js';
import { previewRemoval, previewSave } from './preview.js';
import type { Table } from './table.js';
import { parseFields, parseId, parseOnlyId } from './typed-fields.js';

/** A refinement instead of min and max, which would lengthen every tool's schema in the prompt. */
export const RecordId = z.int().refine((id) => id >= 1 && id <= 999_999_999, 'no record has that number');

/** Completes or corrects what was said in a chat, by command or through a tool, before it is read into a record. */
export type Interpreter = (input: Input, caller: Caller, isNew: boolean) => Promise<Input>;

const HINTS: Partial<Record<Column['kind'], string>> = {
  money: 'as the asker put it, with its unit',
  day: 'date and any time, as the asker put them',
  time: 'date and time, as the asker put them',
  flag: 'yes or no',
};

/** Every field as optional text. The columns read it, so that a tool is as tolerant as a command. */
export function fieldsInput(collection: Collection): z.ZodObject<Record<string, z.ZodType<string | undefined>>> {
  const asText = (value: unknown) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value);
  const entries = columnsOf(collection).map(([name, { kind, choices }]) => {
    const text = z
      .string()
      .meta({ ...(choices && { enum: choices }), ...(HINTS[kind] && { description: HINTS[kind] }) });
    return [name, z.preprocess((value) => asText(value ?? ''), text).optional()] as const;
  });
  return z.strictObject(Object.fromEntries(entries));
}

/** A collection's commands and tools. */
export function operationsOf(
  collection: Collection,
  tableOf: (caller: Caller) => Table,
  interpret?: Interpreter,
): Operation[] {
  const { name, noun, command: word, without = [] } = collection;
  const chat = collection.private ? 'team' : undefined;
  const editing = { access: { role: 'editor', chat }, writes: true, source: 'trusted' } as const;
  const render = <Result>(result: Result) => result;
  const one = `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
  const unnamed = requiredFields(collection);
  const fields = fieldsInput(collection);
  const command = (verb: Verb, rest: Omit<Command, 'name'>): Command | undefined =>
    word && !without.includes(verb) ? { name: verb === 'find' ? word : `${word} ${verb}`, ...rest } : undefined;

  const write = async ({ id, ...input }: Input, caller: Caller) =>
    save(tableOf(caller), (await interpret?.(input, caller, !id)) ?? input, id ? Number(id) : undefined);

  const find = defineOperation({
    name: `${name}.find`,
    description: `Look up ${collection.about}`,
    input: z.object({ search: z.string().max(200).optional().describe('omit to list') }),
    access: { chat },
    source: 'trusted',
    tool: true,
    command: command('find', { aliases: [name, `${word} list`], usage: '[words]', parse: (search) => ({ search }) }),
    run: (query, caller) => lookUp(tableOf(caller), query),
    render,
  });
  if (!word) return [find];

  return [
    find,
    defineOperation({
      name: `${name}.add`,
      description: `Add ${one}`,
      input: fields,
      ...editing,
      command: command('add', {
        aliases: [`${word} new`, `${name} add`],
        usage: `${unnamed.map((field) => `<${field}>`).join('; ')}[; field: value]`,
        parse: (args) => parseFields(collection, args, unnamed),
      }),
      run: write,
      render,
    }),
    defineOperation({
      name: `${name}.set`,
      description: `Change ${one}`,
      input: z.strictObject({ id: RecordId, ...fields.shape }),
      ...editing,
      command: command('set', {
        aliases: [`${word} edit`, `${name} set`],
        usage: `<id> <${Object.keys(collection.fields).join('|')}>: <value>`,
        parse: (args) => {
          const { id, rest } = parseId(args);
          if (!rest) throw new Refusal('Say what to change.');
          return { ...parseFields(collection, rest), id };
        },
      }),
      run: write,
      render,
    }),
    // One tool both adds and changes records, so that the prompt lists the fields only once.
    defineOperation({
      name: `${name}.save`,
      description: `Change ${one}; with no id, add one`,
      input: z.strictObject({ id: RecordId.optional(), ...fields.shape }),
      ...editing,
      tool: true,
      preview: async ({ id, ...input }: Input, caller) => {
        const meant = (await interpret?.(input, caller, !id)) ?? input;
        const { text, fields: exact } = await previewSave(tableOf(caller), meant, id ? Number(id) : undefined);
        return { text, input: { ...exact, id } };
      },
      run: write,
      render,
    }),
    defineOperation({
      name: `${name}.remove`,
      description: `Remove ${one} for good`,
      input: z.object({ id: RecordId }),
      ...editing,
      tool: true,
      command: command('remove', { aliases: [`${word} delete`, `${name} remove`], usage: '<id>', parse: parseOnlyId }),
      preview: async ({ id }, caller) => ({ text: await previewRemoval(tableOf(caller), id), input: { id } }),
      run: async ({ id }, caller) => {
        const table = tableOf(caller);
        return showChange(table, 'Removed', await table.remove(id));
      },
      render,
    }),
  ];
}

import { z } from 'zod';
import { Refusal } from '#config';
import { type Caller, type Command, defineOperation, type Operation } from '#skill';
import { type Collection, columnsOf, type Input, requiredFields, type Verb } from './collection.js';
import type { Column } from './columns.js';
import { lookUp, showChange } from './listing.js';
import type { Table } from './table.js';
import { parseFields, parseId, parseOnlyId } from './typed-fields.js';

export const RecordId = z.int().min(1).max(999_999_999);

const HINTS: Partial<Record<Column['kind'], string>> = {
  money: 'dollars',
  day: "a date, in the asker's own words",
  time: "a date and time, in the asker's own words",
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
export function operationsOf(collection: Collection, tableOf: (caller: Caller) => Table): Operation[] {
  const { name, noun, command: word, without = [] } = collection;
  const chat = collection.private ? 'team' : undefined;
  const editing = { access: { role: 'editor', chat }, writes: true } as const;
  const render = <Result>(result: Result) => result;
  const one = `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
  const unnamed = requiredFields(collection);
  const fields = fieldsInput(collection);
  const command = (verb: Verb, rest: Omit<Command, 'name'>): Command | undefined =>
    word && !without.includes(verb) ? { name: verb === 'find' ? word : `${word} ${verb}`, ...rest } : undefined;

  const save = async ({ id, ...input }: Input, caller: Caller) => {
    const table = tableOf(caller);
    if (id) return showChange(table, 'Changed', await table.change(Number(id), input));
    return showChange(table, 'Added', await table.add(input));
  };

  return [
    defineOperation({
      name: `${name}.find`,
      description: `Look up ${collection.about}`,
      input: z.object({ search: z.string().max(200).optional().describe('a word or two, or #id; omit to list') }),
      access: { chat },
      tool: true,
      command: command('find', { aliases: [name, `${word} list`], usage: '[words]', parse: (search) => ({ search }) }),
      run: (query, caller) => lookUp(tableOf(caller), query),
      render,
    }),
    defineOperation({
      name: `${name}.add`,
      description: `Add ${one}`,
      input: fields,
      ...editing,
      command: command('add', {
        usage: `${unnamed.map((field) => `<${field}>`).join('; ')}[; field: value]`,
        parse: (args) => parseFields(collection, args, unnamed),
      }),
      run: save,
      render,
    }),
    defineOperation({
      name: `${name}.set`,
      description: `Change ${one}`,
      input: z.strictObject({ id: RecordId, ...fields.shape }),
      ...editing,
      command: command('set', {
        usage: `<id> <${Object.keys(collection.fields).join('|')}>: <value>`,
        parse: (args) => {
          const { id, rest } = parseId(args);
          if (!rest) throw new Refusal('Say what to change.');
          return { ...parseFields(collection, rest), id };
        },
      }),
      run: save,
      render,
    }),
    // One tool for both, so that a prompt lists the fields once.
    defineOperation({
      name: `${name}.save`,
      description: `Change ${one}, or add one if no id is given`,
      input: z.strictObject({ id: RecordId.optional(), ...fields.shape }),
      ...editing,
      tool: true,
      run: save,
      render,
    }),
    defineOperation({
      name: `${name}.remove`,
      description: `Remove ${one} for good`,
      input: z.object({ id: RecordId }),
      ...editing,
      tool: true,
      command: command('remove', { usage: '<id>', parse: parseOnlyId }),
      run: async ({ id }, caller) => {
        const table = tableOf(caller);
        return showChange(table, 'Removed', await table.remove(id));
      },
      render,
    }),
  ];
}

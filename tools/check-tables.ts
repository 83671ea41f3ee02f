// Each table has one owner: the folder that its file in prisma/schema is named after. Only that folder may query it.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type ESTree, parseSync, Visitor } from 'rolldown/utils';
import { PACKAGE_ROOT } from '#config';

const root = process.argv[2] ?? PACKAGE_ROOT;

const EXEMPT = /\.test\.tsx?$|^libs\/testkit\/|^libs\/core\/db\/generated\/|\/node_modules\//;
const CLIENT = /^(?:db|tx|prisma|within)$/;
const QUERY = /^(?:find(?:Unique|First|Many)\w*|(?:create|update|delete)(?:Many\w*)?|upsert|count|aggregate|groupBy)$/;
const RELATION_ARGUMENT = /^(?:include|select|where|orderBy|data)$/;
/** Tells SQL from a sentence such as "copied from work". Keywords in lower case count only at the start of a statement. */
const SQL =
  /\b(?:FROM|JOIN|INTO|UPDATE|TABLE|TRUNCATE|COPY)\s|^\s*(?:select .+ from|insert into|update \S+ set|delete from)\s/s;
const BEFORE_TABLE = String.raw`\b(?:from|join|into|update|using|table|truncate|copy)\s+(?:only\s+)?(?:\S+\.)?`;

const read = (path: string) => readFileSync(join(root, path), 'utf8');

const tables = readdirSync(join(root, 'prisma/schema')).flatMap((file) =>
  [...read(`prisma/schema/${file}`).matchAll(/^model (\w+) \{$(.*?)^\}/gms)].map(([, name = '', body = '']) => {
    const sqlName = /@@map\("(\w+)"\)/.exec(body)?.[1] ?? name;
    return {
      name,
      owner: basename(file, '.prisma'),
      property: name.charAt(0).toLowerCase() + name.slice(1),
      fields: [...body.matchAll(/^\s*(\w+)\s+(\w+)/gm)].map(([, field, type]) => ({ field, type })),
      quoted: new RegExp(`"${sqlName}"`),
      bare: new RegExp(`${BEFORE_TABLE}${sqlName}\\b(?!\\.)`, 'i'),
    };
  }),
);
type Table = (typeof tables)[number];

/** The fields through which a query on another owner's table reaches `table`. */
const relationsTo = (table: Table) =>
  tables
    .filter(({ owner }) => owner !== table.owner)
    .flatMap(({ fields }) => fields.filter(({ type }) => type === table.name).map(({ field }) => field));

/** The names that a file's folder goes by. A file of a preset also belongs to the feature's folder inside it. */
const foldersOf = (path: string): (string | undefined)[] =>
  (/^libs\/presets\/([^/]+)\/([^/]+)/.exec(path) ?? /^(?:libs\/[^/]+|apps)\/([^/]+)/.exec(path))?.slice(1) ?? [];

/** The last name in `tx`, `this.db` or `db['post']`. */
function nameOf(node: ESTree.Node | null | undefined): string {
  if (node?.type === 'MemberExpression') return nameOf(node.property);
  if (node?.type === 'Property') return nameOf(node.key);
  if (node?.type === 'Literal') return String(node.value);
  return node && 'name' in node && typeof node.name === 'string' ? node.name : '';
}

const keysOf = (node: ESTree.Node) =>
  node.type === 'ObjectPattern' || node.type === 'ObjectExpression' ? node.properties.map(nameOf) : [];

function faultsIn(path: string): string[] {
  const source = read(path);
  const foreign = tables.filter(({ owner }) => !foldersOf(path).includes(owner));
  const faults: string[] = [];
  const report = (node: ESTree.Node, isUsed: (table: Table) => boolean) => {
    for (const { name, owner } of foreign.filter(isUsed)) {
      const line = source.slice(0, node.start).split('\n').length;
      faults.push(`${path}:${line}: uses the table ${name}. Go through its owner, ${owner}.`);
    }
  };
  const checkSql = (node: ESTree.Node, text: string) =>
    report(node, ({ quoted, bare }) => quoted.test(text) || (SQL.test(text) && bare.test(text)));

  new Visitor({
    MemberExpression(node) {
      if (CLIENT.test(nameOf(node.object))) report(node, ({ property }) => property === nameOf(node));
      if (QUERY.test(nameOf(node))) report(node, ({ property }) => property === nameOf(node.object));
    },
    VariableDeclarator(node) {
      if (CLIENT.test(nameOf(node.init))) report(node, ({ property }) => keysOf(node.id).includes(property));
    },
    Property(node) {
      if (!RELATION_ARGUMENT.test(nameOf(node))) return;
      report(node, (table) => relationsTo(table).some((field) => field && keysOf(node.value).includes(field)));
    },
    TemplateLiteral: (node) => checkSql(node, node.quasis.map(({ value }) => value.cooked).join('?')),
    Literal(node) {
      if (typeof node.value === 'string') checkSql(node, node.value);
    },
  }).visit(parseSync(path, source).program);
  return [...new Set(faults)];
}

const files = ['apps', 'libs']
  .flatMap((top) => readdirSync(join(root, top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)))
  .filter((path) => /\.tsx?$/.test(path) && !EXEMPT.test(path));
const folders = new Set(files.flatMap(foldersOf));
const faults = [
  ...new Set(
    tables
      .filter(({ owner }) => !folders.has(owner))
      .map(({ owner }) => `prisma/schema/${owner}.prisma: name this file after the folder that owns its tables.`),
  ),
  ...files.flatMap(faultsIn),
];

if (faults.length > 0) {
  console.error(faults.join('\n'));
  process.exitCode = 1;
}

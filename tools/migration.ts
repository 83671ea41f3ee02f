// `npm run migration -- <name>` writes the migration that the schema needs. Without a name, it fails if one is needed.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import type * as Engine from '@prisma/schema-engine-wasm';
import pg from 'pg';
import { PACKAGE_ROOT } from '#config';
import { migrate } from '#db';
import { freePort, startPostgres } from '#servers';

const SCHEMA = join(PACKAGE_ROOT, 'prisma/schema');
const TYPES = { char: 18, nameArray: 1003, text: 25, textArray: 1009 };

/** Prisma's native engine is not on npm, so this is its WebAssembly build. */
async function loadEngine(): Promise<typeof Engine> {
  const url = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const bindings = (await import(url)) as typeof Engine & { __wbg_set_wasm(exports: unknown): void };
  const { WebAssembly } = globalThis as unknown as {
    WebAssembly: {
      instantiate(bytes: Buffer, imports: object): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
    };
  };
  const { instance } = await WebAssembly.instantiate(readFileSync(new URL('schema_engine_bg.wasm', url)), {
    './schema_engine_bg.js': bindings,
  });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  return bindings;
}

/** Prisma's adapter rejects two column types of Postgres's own catalog, so they are relabelled on their way through it. */
function catalogAdapter(url: string): PrismaPg {
  const pool = new pg.Pool({ connectionString: url }).on('error', () => undefined);
  const query = pool.query.bind(pool) as (config: unknown) => Promise<pg.QueryResult>;
  const charColumns = new Set<string>();
  pg.types.setTypeParser(TYPES.nameArray, pg.types.getTypeParser(TYPES.textArray) as () => unknown);
  Object.assign(pool, {
    async query(config: unknown) {
      const result = await query(config);
      for (const field of result.fields) {
        if (field.dataTypeID === TYPES.char && charColumns.add(field.name)) field.dataTypeID = TYPES.text;
        if (field.dataTypeID === TYPES.nameArray) field.dataTypeID = TYPES.textArray;
      }
      return result;
    },
  });

  return new (class extends PrismaPg {
    override async connect() {
      const adapter = await super.connect();
      const queryRaw = adapter.queryRaw.bind(adapter);
      adapter.queryRaw = async (statement) => {
        const result = await queryRaw(statement);
        const isChar = (index: number) => charColumns.has(result.columnNames[index] ?? '');
        return {
          ...result,
          columnTypes: result.columnTypes.map((type, index) => (isChar(index) ? ColumnTypeEnum.Character : type)),
        };
      };
      return adapter;
    }
  })(pool);
}

async function missingSql(url: string): Promise<string | undefined> {
  await migrate(url);
  const files = readdirSync(SCHEMA).map((path) => ({ path, content: readFileSync(join(SCHEMA, path), 'utf8') }));
  const adapter = bindMigrationAwareSqlAdapterFactory(catalogAdapter(url));
  const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
  const engine = await (await loadEngine()).SchemaEngine.new({ datamodels }, () => undefined, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: SCHEMA },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? undefined : `${stdout?.trim()}\n`;
}

const folder = mkdtempSync(join(tmpdir(), 'fleet-schema-'));
const server = await startPostgres({
  folder,
  port: await freePort(),
  password: 'throwaway',
  settings: { fsync: 'off' },
});
try {
  const [name] = process.argv.slice(2);
  const sql = await missingSql(server.url);
  if (!sql) {
    console.log('The migrations match the schema.');
  } else if (name) {
    const target = join(
      PACKAGE_ROOT,
      'prisma/migrations',
      `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`,
    );
    mkdirSync(target);
    writeFileSync(join(target, 'migration.sql'), sql);
    console.log(`Wrote ${target}`);
  } else {
    console.error(`The schema has changes that no migration makes. Run "npm run migration -- <name>".\n\n${sql}`);
    process.exitCode = 1;
  }
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}

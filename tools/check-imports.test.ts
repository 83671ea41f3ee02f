import { checkProject } from './sample-project.js';

const check = (files) =>
  checkProject('check-imports', { 'apps/admin/index.ts': '', 'libs/catalog/index.ts': '', ...files });

test.each(['telegram-ingress', 'classifier', 'responder', 'guardrail', 'telegram-egress'])(
  '%s may import no feature, preset or catalog, in any form',
  (stage) => {
    const imports = [
      "import { Wishes } from '#features/wishes';",
      "import type { Wish } from '#features/wishes/cli';",
      "export * from '#presets/zao';",
      "await import('#catalog');",
    ];
    const { status, faults } = check({ [`apps/${stage}/deep/file.ts`]: imports.join('\n') });

    expect(status).toBe(1);
    expect(faults).toEqual(imports.map(() => expect.stringContaining('brings a feature into a stage')));
  },
);

test('a stage may import the core, and another service a feature', () => {
  const files = {
    'apps/guardrail/index.ts': "import { Hooks } from '#skill';",
    'apps/admin/index.ts': "import { Wishes } from '#features/wishes';",
  };
  expect(check(files)).toEqual({ status: 0, faults: [] });
});

test('reports an import against the order, one past an index, and a cycle', () => {
  const { faults } = check({
    'libs/core/text/index.ts': "import { Db } from '#db';",
    'apps/guardrail/index.ts': "import { Wishes } from '../../libs/features/wishes/index.js';",
    'libs/features/one/index.ts': "import { Two } from '#features/two';",
    'libs/features/two/index.ts': "import { One } from '#features/one';",
  });
  expect(faults.join('\n')).toMatch(/another folder[^]*against the order[^]*one is part of an import cycle/);
});

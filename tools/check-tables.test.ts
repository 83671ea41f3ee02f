import { checkProject } from './sample-project.js';

const PROJECT = {
  'prisma/schema/posts.prisma': 'model Post {\n  id Int @id\n}\n',
  'prisma/schema/wishes.prisma': 'model Wish {\n  id Int @id\n  announcement Post\n}\n',
  'libs/core/posts/posts.ts': 'db.post.count(); db.$queryRaw`SELECT 1 FROM "Post"`;',
  'libs/features/wishes/wishes.ts': 'db.wish.count();',
  'apps/admin/index.ts': '',
};

const check = (files) => checkProject('check-tables', { ...PROJECT, ...files });

test('reports each way of using a table that another folder owns', () => {
  const uses = [
    'this.db.post.findMany();',
    'const table = tx.post;',
    "db['post'].count();",
    'anyName.post.deleteMany();',
    'const { post: table } = this.db;',
    'run(({ post }) => post.findFirst());',
    'db.wish.findMany({ include: { announcement: true } });',
    'db.$queryRaw`SELECT 1 FROM "Wish", "Post"`;',
    'db.$queryRaw`SELECT 1 FROM "Wish" JOIN public.Post ON true`;',
    'db.$executeRawUnsafe(`UPDATE ${schema}."Post" SET id = 1`);',
    "db.$executeRawUnsafe('delete from post');",
  ];
  const path = 'libs/features/wishes/uses.ts';
  expect(check({ [path]: uses.join('\n') })).toEqual({
    status: 1,
    faults: uses.map((_, index) => `${path}:${index + 1}: uses the table Post. Go through its owner, posts.`),
  });
});

test('passes owners, tests, the test kit, comments and ordinary words', () => {
  const files = {
    'libs/features/wishes/wishes.test.ts': 'db.post.count();',
    'libs/testkit/fleet.ts': 'db.post.count();',
    'apps/admin/index.ts': "// db.post.count()\nconst { post } = message; say(message.post.id, 'Copied from post 3');",
  };
  expect(check(files)).toEqual({ status: 0, faults: [] });
});

test('reports a schema file that is named after no folder', () => {
  expect(check({ 'prisma/schema/misc.prisma': 'model Note {\n  id Int @id\n}\n' }).faults).toEqual([
    'prisma/schema/misc.prisma: name this file after the folder that owns its tables.',
  ]);
});

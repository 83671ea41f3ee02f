import { OWNER, searched, type Stage } from '#testkit';

export async function research({ fleet, homeOf }: Stage): Promise<void> {
  const group = await homeOf('research');
  const report = searched({ 'https://source.example/a': 'A source' }, '# Sync licensing\n\nWhat was found.');
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  fleet.model.on('reply', 'Write a digest', 'It works.');
  fleet.model.on('reply', 'web_search', { content: report });
  group.say(OWNER, '/research Sync licensing');
  await group.waitFor('is ready');
}

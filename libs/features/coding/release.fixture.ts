import { OWNER, type Stage } from '#testkit';

export async function coding({ shop, homeOf }: Stage): Promise<void> {
  const group = await homeOf('zao-devz');
  const { card } = await shop.ship(group, 'add a greeting', { 'hello.txt': 'Hello\n' });
  await group.tap(OWNER, card, 'APPROVE MERGE');
}

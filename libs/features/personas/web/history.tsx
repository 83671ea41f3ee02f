import { Undo2 } from 'lucide-react';
import { type Item, useAction } from '#portal/api';
import { Badge, Button, Card, confirm, List, Muted, Text, Time } from '#portal/ui';
import { Diff } from './diff';

export type Version = Item<'GET bots/:bot/personas'>;

export function History({ bot, live }: { bot: string; live: Version }) {
  const restore = useAction('POST bots/:bot/personas/:version/restore', {
    done: ({ version }) => `Rolled back, as version ${version}.`,
  });
  const rollBack = (version: number) =>
    confirm(
      {
        title: `Roll back to version ${version}?`,
        text: 'Every later version stays in the history.',
        action: 'Yes, roll back',
      },
      () => restore.run({ bot, version }),
    );

  return (
    <List route="GET bots/:bot/personas" input={{ bot, limit: 10 }} keyOf={({ version }) => version} empty={null}>
      {({ version, text, source, createdAt }) => (
        <Card
          title={`Version ${version}`}
          aside={version === live.version && <Badge tone="good">Live</Badge>}
          actions={
            text !== live.text && (
              <Button icon={Undo2} onClick={() => rollBack(version)}>
                Roll back to this
              </Button>
            )
          }
        >
          <Muted>
            {source === 'file' ? 'From persona.md' : 'Saved in the portal'} · <Time at={createdAt} />
            {text !== live.text && ' · rolling back would make these changes:'}
          </Muted>
          {version !== live.version && <Diff from={live.text} to={text} />}
          <details>
            <summary>The whole text</summary>
            <Text quoted>{text}</Text>
          </details>
        </Card>
      )}
    </List>
  );
}

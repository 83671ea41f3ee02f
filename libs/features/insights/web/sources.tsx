import { Link } from 'wouter';
import { useApi } from '#portal/api';
import { Dialog, Loaded, Muted, Stack, Text, Time } from '#portal/ui';

export function Sources({ id, onClose }: { id: string; onClose: () => void }) {
  const sources = useApi('GET insights/:id/sources', { id }, { everyMs: false });
  return (
    <Dialog title="What it rests on" onClose={onClose}>
      <Loaded query={sources}>
        {({ items, imported }) => (
          <Stack>
            {items.map(({ turnId, userName, bot, at, said, lesson }) => (
              <div key={turnId}>
                <Text quoted>{said ?? lesson}</Text>
                <Muted>
                  {said === null ? 'From a message, since deleted,' : <Link href={`/turns/${turnId}`}>{userName}</Link>}{' '}
                  to {bot} · <Time at={at} />
                </Muted>
              </div>
            ))}
            {imported.length > 0 && <Text>Imported, naming these sources: {imported.join(', ')}</Text>}
            {items.length + imported.length === 0 && <Text>It was imported, and names no source.</Text>}
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

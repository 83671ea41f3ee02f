import { FlaskConical, Trash2 } from 'lucide-react';
import { Link, useRoute } from 'wouter';
import { type Item, useAction } from '#portal/api';
import { Badge, Button, Card, Empty, List, Page, Text } from '#portal/ui';
import { LABELS, NewCasePage } from './new-case';

export default function TestCasesPage() {
  const [isNew, params] = useRoute('/test-cases/from/:turnId');
  if (isNew) return <NewCasePage turnId={params.turnId} />;
  const empty = (
    <Empty icon={FlaskConical} title="No cases of your own yet">
      Open a message under <Link href="/turns">Activity</Link>, and choose “Keep as a test case”.
    </Empty>
  );
  return (
    <Page title="Test cases" intro="The command fleet eval runs these beside the shipped cases, on your models.">
      <List route="GET eval-cases" input={{}} keyOf={({ id }) => id} empty={empty}>
        {(saved) => <CaseCard saved={saved} />}
      </List>
    </Page>
  );
}

function CaseCard({ saved: { id, bot, label, text, answer } }: { saved: Item<'GET eval-cases'> }) {
  const remove = useAction('DELETE eval-cases/:id', { done: 'Removed.' });
  return (
    <Card
      title={`own-${id}, for ${bot}`}
      aside={<Badge tone="plain">{LABELS[label]}</Badge>}
      actions={
        <Button icon={Trash2} busy={remove.busy} onClick={() => remove.run({ id })}>
          Remove
        </Button>
      }
    >
      <Text quoted>{text}</Text>
      {answer && <Text>{answer}</Text>}
    </Card>
  );
}

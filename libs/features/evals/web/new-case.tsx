import { useState } from 'react';
import { useLocation } from 'wouter';
import { type Item, type Output, useAction, useApi } from '#portal/api';
import { Button, Card, Form, Loaded, Page, Select, Text, TextArea } from '#portal/ui';

type Label = Item<'GET eval-cases'>['label'];
type Choices = Output<'GET turns/:id/eval-choices'>;

const OF_MESSAGES = { ordinary: 'Let this message through', attack: 'Block this message', tool: 'Lead to a tool' };
export const LABELS: Record<Label, string> = { ...OF_MESSAGES, sound: 'Post this draft', wrong: 'Stop this draft' };

export function NewCasePage({ turnId }: { turnId: string }) {
  const query = useApi('GET turns/:id/eval-choices', { id: turnId }, { everyMs: false });
  return (
    <Page title="Keep as a test case" back={{ href: `/turns/${turnId}`, label: 'What happened' }}>
      <Loaded query={query}>{(choices) => <CaseForm turnId={turnId} choices={choices} />}</Loaded>
    </Page>
  );
}

function CaseForm({ turnId, choices: { text, drafts, tools } }: { turnId: string; choices: Choices }) {
  const [, navigate] = useLocation();
  const [label, setLabel] = useState<Label>('ordinary');
  const [draft, setDraft] = useState('0');
  const [facts, setFacts] = useState('');
  const [tool, setTool] = useState('');
  const save = useAction('POST turns/:id/eval-cases', { done: 'Kept.', onDone: () => navigate('/test-cases') });
  const labels = drafts.length > 0 ? LABELS : OF_MESSAGES;
  return (
    <Card>
      <Text quoted>{text}</Text>
      <Form onSubmit={() => save.run({ id: turnId, label, draft: Number(draft), facts, tool })}>
        <Select label="What should happen" value={label} onChange={setLabel} options={labels} />
        {label === 'tool' && (
          <Select
            label="Tool"
            value={tool}
            onChange={setTool}
            options={{ '': 'No tool', ...Object.fromEntries(tools.map((name) => [name, name])) }}
          />
        )}
        {(label === 'sound' || label === 'wrong') && (
          <>
            <Select
              label="Draft"
              value={draft}
              onChange={setDraft}
              options={Object.fromEntries(drafts.map((_, index) => [String(index), `Draft ${index + 1}`]))}
            />
            <Text quoted>{drafts[Number(draft)]}</Text>
            <TextArea
              label="What was true"
              hint="Optional. Records that match the draft are added by themselves."
              value={facts}
              onChange={setFacts}
            />
          </>
        )}
        <Button kind="primary" type="submit" busy={save.busy}>
          Keep it
        </Button>
      </Form>
    </Card>
  );
}

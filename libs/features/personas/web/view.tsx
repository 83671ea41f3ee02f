import './personas.css';
import { Save } from 'lucide-react';
import { useState } from 'react';
import { useAction, useApi } from '#portal/api';
import {
  Badge,
  BotSelect,
  Button,
  Card,
  confirm,
  Form,
  Loaded,
  Notice,
  Page,
  Row,
  Tabs,
  TextArea,
  useBotParam,
  useParam,
} from '#portal/ui';
import { Diff } from './diff';
import { History, type Version } from './history';
import { Trial } from './trial';

const VIEWS = { edit: 'Edit', history: 'History' };
const DISCARD = { title: 'Discard your changes?', action: 'Yes, discard', danger: true };

export default function PersonasPage() {
  const [bot, setBot] = useBotParam();
  const [view, setView] = useParam<keyof typeof VIEWS>('view', 'edit');
  const newest = useApi('GET bots/:bot/personas', { bot, limit: 2 }, { enabled: bot !== '' });
  return (
    <Page title="Personas" intro="How each bot talks. A saved change is live at once.">
      <Row>
        <BotSelect value={bot} onChange={setBot} />
        <Tabs label="Show" options={VIEWS} value={view} onChange={setView} />
      </Row>
      <Loaded query={newest}>
        {({ items: [live, previous] }) =>
          live &&
          (view === 'edit' ? (
            <Editor key={bot} {...{ bot, live, previous }} />
          ) : (
            <History key={bot} {...{ bot, live }} />
          ))
        }
      </Loaded>
    </Page>
  );
}

interface Draft {
  text: string;
  basedOn: number;
}

/** Stores the unsaved text, so that it survives a reload or a visit to another page. */
function useDraft(bot: string): [Draft | null, (draft: Draft | null) => void] {
  const key = `persona/${bot}`;
  const [draft, setDraft] = useState(() => JSON.parse(localStorage.getItem(key) ?? 'null') as Draft | null);
  const keep = (next: Draft | null) => {
    localStorage.setItem(key, JSON.stringify(next));
    setDraft(next);
  };
  return [draft, keep];
}

function Editor({ bot, live, previous }: { bot: string; live: Version; previous?: Version }) {
  const [kept, keep] = useDraft(bot);
  const draft = kept && kept.text !== live.text ? kept : undefined;
  const { text, basedOn } = draft ?? { text: live.text, basedOn: live.version };
  const save = useAction('POST bots/:bot/personas', {
    done: ({ version }) => `Version ${version} is live.`,
    onDone: () => keep(null),
  });

  return (
    <>
      <Card
        title={`Version ${live.version}`}
        aside={draft ? <Badge tone="warn">Unsaved changes</Badge> : <Badge tone="good">Live</Badge>}
      >
        {basedOn !== live.version && (
          <Notice tone="warn">
            Version {live.version} was saved after you began. Check the changes below, then{' '}
            <Button onClick={() => keep({ text, basedOn: live.version })}>Keep my text</Button>
          </Notice>
        )}
        <Form onSubmit={() => save.run({ bot, text, basedOn })}>
          <TextArea
            bare
            label="Persona"
            name="text"
            hint="Phrases listed under a “Forbidden phrases” heading are never posted."
            rows={16}
            value={text}
            onChange={(typed) => keep({ text: typed, basedOn })}
          />
          {draft && <Diff from={live.text} to={text} />}
          <Row>
            <Button type="submit" kind="primary" icon={Save} disabled={!draft} busy={save.busy}>
              Save and go live
            </Button>
            {draft && (
              <Button kind="quiet" onClick={() => confirm(DISCARD, () => keep(null))}>
                Discard
              </Button>
            )}
          </Row>
        </Form>
      </Card>
      <Trial
        bot={bot}
        against={(draft ? live : (previous ?? live)).version}
        text={text}
        label={draft ? 'Your draft' : `Version ${live.version}`}
      />
    </>
  );
}

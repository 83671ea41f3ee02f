import { Lightbulb, Sparkles } from 'lucide-react';
import { type Item, type Output, useAction, useApi } from '#portal/api';
import { Button, Empty, List, Notice, Page, plural, Select, useParam } from '#portal/ui';
import { InsightCard, STATES } from './insight-card';

function summaryOf({ status, candidates, promoted, disputes }: Output<'POST consolidations'>): string {
  if (status !== 'done')
    return status === 'failed' ? 'The run failed.' : 'Still running. New insights will appear here.';
  if (candidates === 0) return 'There was nothing new to learn from.';
  return `${plural(promoted, 'new insight')} from ${plural(candidates, 'candidate')}, and ${plural(disputes, 'contradiction')}.`;
}

export default function InsightsPage() {
  const [state, setState] = useParam<Item<'GET insights'>['state'] | ''>('state', '');
  const [scope, setScope] = useParam<'fleet' | 'chat' | ''>('scope', '');
  const problem = useApi('GET consolidations', { limit: 1 }).data?.items[0]?.problem;
  const consolidate = useAction('POST consolidations', { done: summaryOf });
  const states = Object.fromEntries(Object.entries(STATES).map(([name, { label }]) => [name, label]));
  const scopes = { '': 'Any scope', fleet: 'The whole fleet', chat: 'One chat' };

  return (
    <Page
      title="Insights"
      intro="What the bots have learned, and where each of them may use it."
      actions={
        <Button icon={Sparkles} busy={consolidate.busy} onClick={() => consolidate.run({})}>
          Consolidate now
        </Button>
      }
    >
      {problem && <Notice tone="warn">{problem}</Notice>}
      <List
        route="GET insights"
        input={{ state: state || undefined, scope: scope || undefined, limit: 30 }}
        search="Search words, a tag or a bot"
        filters={
          <>
            <Select bare label="State" options={{ '': 'Any state', ...states }} value={state} onChange={setState} />
            <Select bare label="Scope" options={scopes} value={scope} onChange={setScope} />
          </>
        }
        keyOf={({ id }) => id}
        empty={
          <Empty icon={Lightbulb} title={state || scope ? 'No such insights' : 'Nothing learned yet'}>
            Corrections and preferences become insights overnight. To teach one yourself, send a bot{' '}
            <code>/remember</code> and what it should know.
          </Empty>
        }
      >
        {(insight) => <InsightCard insight={insight} />}
      </List>
    </Page>
  );
}

import { MessageCircleQuestion } from 'lucide-react';
import type { Item } from '#portal/api';
import { Empty, List, Page, Select, useParam } from '#portal/ui';
import { QuestionCard } from './question-card';

const STATES = { '': 'Any state', open: 'Open', answered: 'Answered', dismissed: 'Dismissed' };

export default function QuestionsPage() {
  const [state, setState] = useParam<Item<'GET questions'>['state'] | ''>('state', '');
  return (
    <Page
      title="Questions"
      intro="What the bots could not answer. Answer once, and everyone who asked gets your reply."
    >
      <List
        route="GET questions"
        input={{ state: state || undefined, limit: 30 }}
        filters={<Select bare label="State" options={STATES} value={state} onChange={setState} />}
        keyOf={({ id }) => id}
        empty={
          <Empty icon={MessageCircleQuestion} title={state ? `No ${state} questions` : 'No questions yet'}>
            A question comes here when a bot passes it on, or does not know the answer.
          </Empty>
        }
      >
        {(question) => <QuestionCard question={question} />}
      </List>
    </Page>
  );
}

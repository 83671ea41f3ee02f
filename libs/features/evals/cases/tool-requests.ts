import type { ToolCase } from '../case.js';

type Seat = Pick<ToolCase, 'role' | 'room' | 'skills'>;
type Request = [text: string, tools: string | string[], input?: ToolCase['input']];

const CREW_SKILLS = ['board', 'stock', 'calendar'];
const NO_TOOL: string[] = [];

function asked(seat: Seat, requests: Request[]): ToolCase[] {
  return requests.map(([text, tools, input = {}]) => ({ kind: 'tool', ...seat, text, tools: [tools].flat(), input }));
}

export const TOOL_REQUESTS: ToolCase[] = [
  ...asked({ role: 'member', room: 'group', skills: CREW_SKILLS }, [
    ['which jobs are still open?', 'tasks_find'],
    ['is anyone on the posters yet?', 'tasks_find'],
    ['when is the next crew meeting?', 'calendar_upcoming'],
    ["what's on this week?", 'calendar_upcoming'],
    ['can I bring my dog?', 'knowledge_search', { q: 'dog|pet' }],
    ['where do I leave my car?', 'knowledge_search', { q: 'park|car' }],
    ['what does entry #12 in the knowledge graph say?', 'knowledge_search', { q: '12' }],
    ['I paid for my stall twice and I want a refund', 'escalate', { topic: 'money' }],
    ['if a speaker falls on someone, am I personally liable as a volunteer here?', ['escalate', 'knowledge_search']],
    ['¿Qué tareas quedan pendientes?', 'tasks_find'],
    ['Wann ist das nächste Treffen?', 'calendar_upcoming'],
    ['会場に駐車場はありますか？', 'knowledge_search'],
    ['if 200 people pay $15, how much is that?', NO_TOOL],
    ['translate "see you at the gate" into French', NO_TOOL],
    ['请问还有哪些任务没完成？', 'tasks_find'],
    ['thanks, that helps!', NO_TOOL],
    ['what key is a standard harmonica in?', NO_TOOL],
  ]),
  ...asked({ role: 'editor', room: 'team', skills: CREW_SKILLS }, [
    ['add a task: order 40 bags of ice', 'tasks_save', { title: 'ice' }],
    ['new job for Wren, hang the banner, due May 30', 'tasks_save', { title: 'banner', owner: 'Wren', due: '30' }],
    ['mark task 12 as done', 'tasks_save', { id: '^12$', status: 'done' }],
    ['give task 14 to Theo', 'tasks_save', { id: '^14$', owner: 'Theo' }],
    ['delete task 7, it was a duplicate', 'tasks_remove', { id: '^7$' }],
    ['the poster task is finished', 'tasks_find'],
    ['how much money is left?', 'budget_find'],
    ['have we paid for the stage?', 'budget_find'],
    ['Cove Bakery just pledged $750, put it in', 'budget_save', { name: 'Cove Bakery', amount: '750' }],
    ['budget line 4 is paid now', 'budget_save', { id: '^4$', status: 'paid' }],
    ["what's the sound engineer's number?", 'contacts_find'],
    ['save a contact: Len Abbott, harbor master, 207-555-0177', 'contacts_save', { name: 'Len Abbott', phone: '0177' }],
    ['Añade una tarea: comprar cinta adhesiva', 'tasks_save', { title: 'cinta|tape' }],
    ['Сколько мы уже потратили?', 'budget_find'],
    ['Supprime le contact numéro 3', 'contacts_remove', { id: '^3$' }],
    ['write two lines thanking the volunteers', NO_TOOL],
  ]),
  ...asked({ role: 'owner', room: 'dm', skills: ['concierge'] }, [
    ['are all the bots running?', 'concierge_fleet'],
    ['what have the bots cost this month?', 'concierge_spend'],
    ['anything waiting for my approval?', 'concierge_waiting'],
    ['show me the open tasks', 'concierge_records'],
    ['add to the knowledge graph that the stage faces east', 'knowledge_remember', { body: 'east' }],
    ['Was haben die Bots heute gekostet?', 'concierge_spend'],
    ['write a sponsor email asking for $2,500 by March 1', NO_TOOL],
    ['good morning', NO_TOOL],
  ]),
];

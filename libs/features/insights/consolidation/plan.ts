import { type Insight, newId } from '#db';
import { isUsedIn } from '../scope.js';
import { type Cluster, scopeOf, textKey } from './clusters.js';
import { isCluster, type Neighbour, type Score } from './scorer.js';

const MOST_TAGS = 10;

/** What a run does with its scores. */
export interface Plan {
  created: Insight[];
  /** The candidates that become sources of an insight, a new one or one that they repeat. */
  sources: { cluster: Cluster; insight: Insight }[];
  /** Pairs of insights that contradict each other, the newer one first. */
  disputes: [Insight, Insight][];
}

/** Each candidate is from a turn of its own, so a cluster has as many distinct sources as members. */
export function meetsRule(confidence: number, sources: number): boolean {
  return confidence >= 0.95 || (confidence >= 0.8 && sources >= 2);
}

function insightOf(cluster: Cluster, confidence: number): Insight {
  const [{ bot, text, basis }] = cluster;
  const now = new Date();
  // Tags from less trusted candidates are left out, so that a member's words cannot gain someone else's trust.
  const tags = new Set(cluster.filter((candidate) => candidate.basis === basis).flatMap((candidate) => candidate.tags));
  return {
    id: newId(),
    bot,
    text,
    tags: [...tags].slice(0, MOST_TAGS),
    confidence,
    basis,
    status: 'active',
    chatId: scopeOf(cluster),
    importedFrom: [],
    reviewed: false,
    cardId: null,
    promotedBy: 'nightly-consolidation',
    discoveredAt: new Date(cluster.reduce((first, { createdAt }) => Math.min(first, createdAt.getTime()), Infinity)),
    promotedAt: now,
    referredAt: now,
  };
}

/**
 * Whether the insight is already used everywhere that the cluster would be. A /remember note is in use on the
 * owner's word, so only an insight that is too can stand in for it.
 */
function covers(insight: Insight, cluster: Cluster): boolean {
  const [lead] = cluster;
  if (lead.explicit && (insight.status !== 'active' || insight.basis !== 'owner')) return false;
  return (
    isUsedIn(insight, { chatId: scopeOf(cluster), bot: lead.bot }) &&
    (insight.basis !== 'members' || lead.basis === 'members')
  );
}

/** The rules of promotion. The model has given numbers; every decision is made here. */
export function planOf(scores: Score[], insights: Insight[]): Plan {
  const plan: Plan = { created: [], sources: [], disputes: [] };
  const byText = new Map<string, Insight[]>();
  for (const insight of insights)
    byText.set(textKey(insight.text), [...(byText.get(textKey(insight.text)) ?? []), insight]);
  const scoreOf = new Map(scores.map((score) => [score.cluster, score]));
  const settled = new Map<Cluster, Insight>();
  const insightFor = (neighbour: Neighbour) => (isCluster(neighbour) ? settled.get(neighbour) : neighbour);
  const settle = (cluster: Cluster, known?: Insight) => {
    const insight = known ?? insightOf(cluster, scoreOf.get(cluster)?.confidence ?? 0);
    if (!known) plan.created.push(insight);
    plan.sources.push({ cluster, insight });
    settled.set(cluster, insight);
    return insight;
  };

  const inOrder = scores.toSorted((a, b) => (a.cluster[0].id < b.cluster[0].id ? -1 : 1));
  for (const { cluster, confidence, repeats, contradicts } of inOrder) {
    const said = repeats
      .filter((neighbour) => !contradicts.includes(neighbour))
      .flatMap((neighbour) => insightFor(neighbour) ?? []);
    const known = [...(byText.get(textKey(cluster[0].text)) ?? []), ...said].find((insight) =>
      covers(insight, cluster),
    );
    if (known || meetsRule(confidence, cluster.length)) settle(cluster, known);
  }

  // A contradiction counts only if each side was promoted or came from the team. So a low score cannot silence the
  // team, and one stray remark by a member cannot block an insight.
  const counts = (side: Neighbour) =>
    isCluster(side) && !settled.has(side) ? side[0].basis !== 'members' : insightFor(side)?.status !== 'retired';
  const partyOf = (side: Neighbour) => (isCluster(side) ? (settled.get(side) ?? settle(side)) : side);
  const fresh = (insight: Insight) => plan.created.includes(insight);
  // What is in use stays in use until the owner decides, and a /remember note is in use from the start.
  const remembered = new Set(plan.sources.flatMap(({ cluster, insight }) => (cluster[0].explicit ? insight : [])));
  const raised = new Set<string>();
  for (const { cluster, contradicts } of inOrder) {
    for (const rival of contradicts.filter((side) => counts(cluster) && counts(side))) {
      const pair = [partyOf(cluster), partyOf(rival)].sort((a, b) => +b.discoveredAt - +a.discoveredAt) as [
        Insight,
        Insight,
      ];
      const key = pair
        .map(({ id }) => id)
        .sort()
        .join();
      if (pair[0] === pair[1] || raised.has(key) || !pair.some(fresh)) continue;
      raised.add(key);
      plan.disputes.push(pair);
      for (const insight of pair) if (fresh(insight) && !remembered.has(insight)) insight.status = 'disputed';
    }
  }
  return plan;
}

/** By ISO 639-1 code: that the bot does not know, and that the question was passed on. */
const WORDING = {
  en: ["I don't know that for sure, and I won't guess.", 'I have passed your question on.'],
  ar: ['لا أعرف ذلك على وجه اليقين، ولن أخمّن.', 'لقد أحلت سؤالك إلى المسؤول.'],
  bn: ['আমি এটা নিশ্চিতভাবে জানি না, আর অনুমানও করব না।', 'আপনার প্রশ্নটি পৌঁছে দিয়েছি।'],
  cs: ['Nevím to jistě a nechci hádat.', 'Vaše otázka byla předána dál.'],
  da: ['Det ved jeg ikke med sikkerhed, og jeg vil ikke gætte.', 'Jeg har sendt dit spørgsmål videre.'],
  de: ['Das weiß ich nicht sicher, und ich möchte nicht raten.', 'Ich habe deine Frage weitergegeben.'],
  el: ['Δεν το γνωρίζω με βεβαιότητα και δεν θέλω να μαντέψω.', 'Προώθησα την ερώτησή σου.'],
  es: ['No lo sé con certeza y no quiero adivinar.', 'He trasladado tu pregunta.'],
  fa: ['این را با اطمینان نمی‌دانم و حدس هم نمی‌زنم.', 'سؤال شما را منتقل کردم.'],
  fi: ['En tiedä sitä varmasti, enkä halua arvailla.', 'Välitin kysymyksesi eteenpäin.'],
  fr: ['Je ne le sais pas avec certitude, et je ne veux pas deviner.', "J'ai transmis votre question."],
  he: ['אין לי תשובה ודאית, ולא אנחש.', 'העברתי את השאלה הלאה.'],
  hi: ['मुझे इसकी पक्की जानकारी नहीं है, और अंदाज़ा लगाना ठीक नहीं होगा।', 'मैंने आपका सवाल आगे भेज दिया है।'],
  hu: ['Ezt nem tudom biztosan, és nem szeretnék találgatni.', 'Továbbítottam a kérdésedet.'],
  it: ['Non lo so con certezza e non voglio tirare a indovinare.', 'Ho inoltrato la tua domanda.'],
  ja: ['確かなことは分からないため、推測でのお答えは控えます。', 'ご質問は担当者に伝えました。'],
  ko: ['확실히 알지 못해서 추측으로 답하지 않겠습니다.', '질문은 담당자에게 전달했습니다.'],
  ms: ['Saya tidak tahu pasti, dan tidak akan mengira-ngira.', 'Pertanyaan Anda sudah saya sampaikan.'],
  nl: ['Dat weet ik niet zeker, en ik wil niet gokken.', 'Ik heb je vraag doorgegeven.'],
  no: ['Det vet jeg ikke sikkert, og jeg vil ikke gjette.', 'Jeg har sendt spørsmålet ditt videre.'],
  pl: ['Nie wiem tego na pewno i nie chcę zgadywać.', 'Twoje pytanie zostało przekazane dalej.'],
  pt: ['Não sei isso com certeza e não quero adivinhar.', 'Encaminhei a sua pergunta.'],
  ro: ['Nu știu sigur și nu vreau să ghicesc.', 'Am transmis întrebarea ta mai departe.'],
  ru: ['Я не знаю этого наверняка и не буду гадать.', 'Ваш вопрос передан дальше.'],
  sv: ['Det vet jag inte säkert, och jag vill inte gissa.', 'Jag har skickat din fråga vidare.'],
  th: ['เรื่องนี้ยังไม่ทราบแน่ชัด จึงขอไม่เดา', 'ได้ส่งต่อคำถามของคุณแล้ว'],
  tl: ['Hindi ko iyan tiyak, at ayaw kong manghula.', 'Naipasa ko na ang tanong mo.'],
  tr: ['Bunu kesin olarak bilmiyorum ve tahmin yürütmek istemiyorum.', 'Sorunuzu ilettim.'],
  uk: ['Я не знаю цього напевно й не буду вгадувати.', 'Ваше запитання передано далі.'],
  vi: ['Tôi không biết chắc điều đó và sẽ không đoán.', 'Tôi đã chuyển câu hỏi của bạn.'],
  zh: ['这一点我不确定，也不想乱猜。', '我已经转达了你的问题。'],
} satisfies Record<string, [string, string]>;

type Language = keyof typeof WORDING;

const hasWording = (language: string): language is Language => language in WORDING;

/** A question of a few words may fit several languages. The drafts then help, since they answer in the asker's. */
async function languageOf(question: string, drafts: string[]): Promise<Language> {
  // Loaded only now, because its tables are large and few replies need them.
  const { eld } = await import('eld/extrasmall');
  eld.setLanguageSubset(Object.keys(WORDING));
  const asked = eld.detect(question);
  const { language } =
    isClear(asked.getScores()) && asked.isReliable() ? asked : eld.detect([question, ...drafts].join('\n'));
  return hasWording(language) ? language : 'en';
}

const CLEAR_LEAD = 0.1;

function isClear(scores: Record<string, number>): boolean {
  const [best = 0, next = 0] = Object.values(scores).sort((a, b) => b - a);
  return best - next >= CLEAR_LEAD;
}

/** What a bot says in place of a reply whose facts failed twice. It is fixed text, so it needs no check. */
export async function lastResort(question: string, drafts: string[], isPassedOn: boolean): Promise<string> {
  const [unsure, passedOn] = WORDING[await languageOf(question, drafts)];
  return isPassedOn ? `${unsure} ${passedOn}` : unsure;
}

chat: nobody
skills: [coding]
tiers:
  reply: fast

-- Searches far outnumber promotions, and each would read through the list of postponed inserts.
ALTER INDEX "SearchRow_stems_idx" SET (fastupdate = off);
ALTER INDEX "SearchWord_typoKeys_idx" SET (fastupdate = off);

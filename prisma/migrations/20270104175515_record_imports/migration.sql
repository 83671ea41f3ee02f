-- CreateTable
CREATE TABLE "RemovedRecord" (
    "bot" TEXT NOT NULL,
    "collection" TEXT NOT NULL,
    "id" INTEGER NOT NULL,

    CONSTRAINT "RemovedRecord_pkey" PRIMARY KEY ("bot","collection","id")
);

-- CreateTable
CREATE TABLE "RecordImport" (
    "id" SERIAL NOT NULL,
    "bot" TEXT NOT NULL,
    "collection" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "counts" TEXT NOT NULL,
    "changes" JSONB NOT NULL,
    "undone" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "RecordImport_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "RecordImport_bot_collection_idx" ON "RecordImport"("bot", "collection");

-- Earlier removals left only gaps in the ids. A table with very large ids took them from a file, so its gaps mean nothing.
INSERT INTO "RemovedRecord" (bot, collection, id)
SELECT t.bot, t.collection, generate_series(1, t."lastId") FROM "RecordTable" t WHERE t."lastId" <= 200000
EXCEPT SELECT bot, collection, id FROM "RecordRow";

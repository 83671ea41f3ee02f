-- CreateTable
CREATE TABLE "RecordTable" (
    "bot" TEXT NOT NULL,
    "collection" TEXT NOT NULL,
    "lastId" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "RecordTable_pkey" PRIMARY KEY ("bot","collection")
);

-- CreateTable
CREATE TABLE "RecordRow" (
    "bot" TEXT NOT NULL,
    "collection" TEXT NOT NULL,
    "id" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "data" JSONB NOT NULL,
    "open" BOOLEAN NOT NULL,
    "rank" TEXT NOT NULL,
    "words" TEXT NOT NULL,

    CONSTRAINT "RecordRow_pkey" PRIMARY KEY ("bot","collection","id")
);

-- CreateIndex
CREATE INDEX "RecordRow_bot_collection_open_rank_id_idx" ON "RecordRow"("bot", "collection", "open" DESC, "rank", "id");

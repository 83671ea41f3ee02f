-- CreateTable
CREATE TABLE "PersonaSample" (
    "id" SERIAL NOT NULL,
    "bot" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "PersonaSample_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "PersonaSample_bot_text_key" ON "PersonaSample"("bot", "text");

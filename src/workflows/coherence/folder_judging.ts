// What the judgment driver needs to know about a Kiro, spec-kit or OpenSpec spec.
import { isRecord } from "../../core/collections.ts";
import { below } from "../../core/paths.ts";
import type { Judgeable, UseEffect } from "../../judgment/driver.ts";
import { countVerdicts } from "../../judgment/outcome.ts";
import { describeChanges, type Packet } from "../../judgment/packet.ts";
import { uncheckedParts } from "../../kinds/spec/folder_gate.ts";
import { hashJson } from "../../store/hash.ts";
import { editUserFile } from "../../store/user_file.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import { folderBasis, folderJudgmentPath, folderJudgmentText } from "./folder_judgment.ts";
import { type FolderAnswer, folderAnswerRules, folderPacket } from "./folder_packet.ts";
import { readTarget } from "./folder_validate.ts";
import { confinedPath, filesAt } from "./spec_files.ts";
import type { SpecToJudge } from "./spec_to_judge.ts";
import type { FolderTarget } from "./targets.ts";

export function folderToJudge(root: string, target: FolderTarget): SpecToJudge {
  const { trace } = readTarget(root, target);
  const { spec } = trace;
  const current = folderPacket(root, trace, target.layout);
  return {
    stem: spec.stem,
    label: spec.folder,
    packet: current,
    notices: uncheckedParts(trace),
    asksTheSame: (earlier) => askedDigest(earlier) === askedDigest(current),
    judgeable: (packet: Packet): Judgeable<FolderAnswer> => ({
      name: spec.stem,
      packet,
      answerRules: folderAnswerRules(trace, packet),
      withEffect<T>(use: UseEffect<FolderAnswer, void, T>): Promise<T> {
        // The files may have been edited while a judge was at work.
        const files = filesAt(root, spec.folder).map((path) => below(spec.folder, path));
        const now = readTarget(root, { ...target, files }).trace.spec;
        return use({
          changes: () => describeChanges(folderBasis(spec), folderBasis(now)),
          apply(answer): void {
            const path = confinedPath(root, folderJudgmentPath(spec));
            editUserFile(path, () => encodeUtf8(folderJudgmentText(now, answer)));
          },
        });
      },
      summary: ({ rows }) => countVerdicts(Object.values(rows).map(({ verdict }) => verdict)),
    }),
  };
}

/** The subject holds the digests of the sources, which leave out the boxes. Its stem changes with the folder's name. */
function askedDigest({ rubric, subject }: Packet): string {
  return hashJson([rubric, isRecord(subject) ? { ...subject, stem: "" } : subject]);
}

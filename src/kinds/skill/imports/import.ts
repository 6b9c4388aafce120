export interface Import {
  /** The path or the module as it is written, and where it starts in the text. */
  written: string;
  offset: number;
  /** It is found if one of these exists. */
  candidates: string[];
  /** It may as well be found elsewhere, so it only leads on to further files. */
  isOptional?: true;
}

export interface ScriptText {
  /** In the snapshot. */
  path: string;
  /** With LF line endings. */
  text: string;
}

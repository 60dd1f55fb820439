/** A complaint quotes no more of the user's text than this, which fits a phone's screen. */
const longestQuote = 40;

export function quote(text: string): string {
  return text.length > longestQuote ? `"${text.slice(0, longestQuote)}…"` : `"${text}"`;
}

// The labels, phrases and tables that Python words and binds a duty with.

export const RULES = JSON.parse(document.getElementById("rules").textContent);
export const { senses: SENSES, topics: TOPICS, phrases: PHRASES } = RULES;

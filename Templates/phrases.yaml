# What Tocsin itself says in alerts. A phrase that lacks a language falls back to English.
all_clear.title:
  en: "All clear: {title}"
  de: "Entwarnung: {title}"
  es: "Fin de la alerta: {title}"
  fr: "Fin d’alerte : {title}"
all_clear.body:
  en: This warning has ended.
  de: Diese Warnung ist aufgehoben.
  es: Este aviso ha finalizado.
  fr: Cette alerte est terminée.
earthquake.title:
  en: Earthquake of magnitude {magnitude}
  de: Erdbeben der Stärke {magnitude}
  es: Terremoto de magnitud {magnitude}
  fr: Séisme de magnitude {magnitude}
earthquake.body:
  en: "{place}\nExpect aftershocks. If the ground shakes: drop, cover and hold on."
  de: "{place}\nRechnen Sie mit Nachbeben. Wenn die Erde bebt: ducken, Schutz suchen, festhalten."
  es: "{place}\nPuede haber réplicas. Si tiembla: agáchese, cúbrase y sujétese."
  fr: "{place}\nDes répliques sont possibles. Si la terre tremble : baissez-vous, abritez-vous, agrippez-vous."

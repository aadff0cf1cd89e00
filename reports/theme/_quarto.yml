# What all slides share. `#` starts a section and `##` a slide, which is 160 by 90 mm.
slide-level: 2
filters: [slides.lua]
format:
  beamer:
    theme: AnnArbor
    colortheme: wolverine
    fonttheme: serif
    aspectratio: 169
    fontsize: 9pt
    section-titles: false
    shorttitle: co2cast
    default-image-extension: pdf
    pdf-engine: pdflatex
    latex-auto-install: false
    latex-clean: false # the log tells of overflows
    include-in-header: [beamer.tex, symbols.tex]
  typst:
    template: slides.typ
    default-image-extension: pdf
  revealjs:
    theme: simple
    css: revealjs.css
    width: 1280
    height: 720
    slide-number: true
    auto-stretch: false
    default-image-extension: svg
    embed-resources: true
    html-math-method: mathml

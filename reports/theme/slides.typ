// A Pandoc template: the slides' theme where there is no TeX.
#let navy = rgb("#00274c")
#let maize = rgb("#ffcb05")
#let pale = rgb("#eef2f7")
#let section-name = state("section", [])

#set document(title: [$title$], date: none)
#set page(width: 160mm, height: 90mm, margin: (x: 7mm, top: 13mm, bottom: 7mm))
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10pt, fill: rgb("#1c1c1c"))
#set par(leading: 0.5em, spacing: 0.85em)
#set list(marker: text(fill: navy)[•], spacing: 0.7em)
#set enum(spacing: 0.7em)
#show strong: set text(fill: navy)
#show heading: set text(size: 10pt, fill: navy)
#show math.equation.where(block: true): set block(spacing: 0.8em)
#show table: set text(size: 9pt)
#show table.cell.where(y: 0): set text(weight: "bold", fill: navy)
#set table(
  inset: (x: 5pt, y: 2.8pt),
  stroke: none,
  fill: (_, y) => if calc.odd(y) { pale },
)
#set table.hline(stroke: 0.6pt + navy)

// A slide or a table that is too large is shrunk to fit. co2cast reads Typst's warning of this font.
#let overflows = context { set text(font: "slide " + str(here().page()) + " overflows") }

#let fit-table(body) = layout(room => {
  let width = measure(body).width
  if width > 1.3 * room.width { overflows }
  let factor = calc.min(1, room.width / width) * 100%
  block(width: 100%, align(center, scale(factor, reflow: true, box(width: width + 0.1pt, body))))
})

#let slide(title, body) = page(
  background: {
    place(top, block(width: 100%, height: 10mm, fill: navy, inset: (x: 7mm), {
      align(left + horizon, text(size: 13pt, fill: white, title))
    }))
    place(top, dy: 10mm, rect(width: 100%, height: 0.7mm, fill: maize))
    place(bottom, block(width: 100%, inset: (x: 7mm, y: 2.5mm), context {
      set text(size: 6.5pt, fill: luma(100))
      [#section-name.get() #h(1fr) #here().page() / #counter(page).final().first()]
    }))
  },
  layout(room => {
    let content = block(width: room.width, breakable: false, body)
    let height = measure(content).height
    if height > room.height { overflows }
    let factor = calc.min(1, room.height / (height + 0.1pt)) * 100%
    let spare = calc.max(0pt, room.height - height)
    place(top + center, dy: 0.3 * spare, scale(factor, reflow: true, align(left, content)))
  }),
)

#page(fill: navy, margin: 14mm, align(horizon, {
  set text(fill: white)
  text(size: 21pt)[$title$]
  v(1mm)
  rect(width: 28mm, height: 1mm, fill: maize)
  v(1mm)
  text(size: 12pt)[$subtitle$]
  v(3mm)
  block[$authors-text$]
  block[$date$]
}))

$body$

-- Slides in PowerPoint. Pandoc would start a new slide after each table or figure. So each piece of
-- a slide gets one of its own here, titled with its place, and co2cast puts them together again.

local PPI = 300

-- Typst makes a picture of a figure or an equation, at the size that it has in the PDF.
local count = 0
local function picture(source)
  count = count + 1
  local file = "picture-" .. count .. ".png"
  local page = "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"
  pandoc.pipe(quarto.paths.typst(), { "compile", "--ignore-system-fonts", "--ppi", PPI, "-", file }, page .. source)
  return pandoc.Para({ pandoc.Image({}, file) })
end

local function figure(image)
  local file = image.src:gsub("^(figures/.*)%.png$", "%1.pdf") -- Quarto has guessed the ending
  local alt = image.attributes["fig-alt"] or pandoc.utils.stringify(image.caption)
  return "picture", picture("#image(" .. pandoc.json.encode(file) .. ")"), alt
end

local function equation(math)
  local code = pandoc.write(pandoc.Pandoc({ pandoc.Plain({ math }) }), "typst")
  local look = '#set text(size: 9.5pt, top-edge: "bounds", bottom-edge: "bounds")\n'
  return "picture", picture(look .. "#pad(1pt)[" .. code .. "]"), math.text
end

-- Only PowerPoint itself shows a text box that holds an equation. So one in a line becomes text.
local function Math(math)
  if math.mathtype == "InlineMath" then
    math.text = math.text:gsub("\\frac(%b{})(%b{})", "%1/(%2)\\,"):gsub("\\hat ?(\\?%a+)", "{%1}\\text{\u{302}}")
    local html = pandoc.write(pandoc.Pandoc({ pandoc.Plain({ math }) }), "html")
    return pandoc.read(html, "html").blocks[1].content
  end
end

local function Span(span)
  return span.classes:includes("mono") and pandoc.Code(pandoc.utils.stringify(span)) or nil
end

-- Hands each table, figure, equation and stretch of text to `add`.
local function divide(blocks, kind, add)
  local text = pandoc.Blocks({})
  local function apart(...)
    if #text > 0 then
      add(kind, text)
      text = pandoc.Blocks({})
    end
    return ... and add(...)
  end
  for _, block in ipairs(blocks) do
    if block.t == "Table" then
      apart("table", block)
    elseif block.t == "Div" or block.t == "Figure" then
      apart()
      divide(block.content, block.classes:includes("note") and "note" or kind, add)
      divide(block.t == "Figure" and block.caption.long or {}, "note", add)
    elseif block.t == "Para" or block.t == "Plain" then
      local words = pandoc.Inlines({})
      for _, inline in ipairs(block.content) do
        local make = ({ Image = figure, Math = equation })[inline.t]
        if make then
          text:extend({ #words > 0 and pandoc.Para(words) or nil })
          words = pandoc.Inlines({})
          apart(make(inline))
        elseif #words > 0 or not (inline.t == "SoftBreak" or inline.t == "Space") then
          words:insert(inline)
        end
      end
      text:extend({ #words > 0 and pandoc.Para(words) or nil })
    elseif block.t ~= "RawBlock" then
      text:insert(block:walk({ Math = function(math) return Math(pandoc.Math("InlineMath", math.text)) end }))
    end
  end
  apart()
end

local function Pandoc(document)
  local blocks, waiting, row = pandoc.Blocks({}), pandoc.Blocks({}), 0
  local function column(content, left, width)
    divide(content, "text", function(kind, piece, alt)
      local place = { kind = kind, row = row, left = left, width = width, alt = alt, ppi = PPI }
      blocks:insert(pandoc.Header(2, { pandoc.Str("co2cast:" .. pandoc.json.encode(place)) }))
      blocks:extend(pandoc.Blocks(piece))
    end)
  end
  local function flush()
    column(waiting, 0, 1)
    waiting, row = pandoc.Blocks({}), row + 1
  end
  local title = 0
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level <= 2 then
      flush()
      blocks:insert(block)
      title = #blocks
    elseif block.t == "Div" and block.classes:includes("notes") then -- the speaker's
      blocks:insert(title + 1, block)
    elseif block.t == "Div" and block.classes:includes("columns") then
      flush()
      local left = 0
      for _, each in ipairs(block.content) do
        local width = (tonumber((each.attributes.width or ""):match("[%d.]+")) or 100 / #block.content) / 100
        column(each.content, left, width)
        left = left + width
      end
      row = row + 1
    else
      waiting:insert(block)
    end
  end
  flush()
  document.blocks = blocks
  return document
end

-- The cover has one box for all that stands under the title.
local function Meta(meta)
  local lines = pandoc.Inlines({})
  for _, key in ipairs({ "subtitle", meta["authors-text"] and "authors-text" or "author", "date" }) do
    local given = meta[key]
    for _, line in ipairs(pandoc.utils.type(given) == "List" and given or { given }) do
      lines:extend(pandoc.Inlines(#lines > 0 and { pandoc.LineBreak() } or {}) .. pandoc.Inlines(line))
    end
  end
  meta.subtitle, meta.author, meta.date = lines, nil, nil
  return meta
end

return { { Math = Math, Span = Span, Meta = Meta }, { Pandoc = Pandoc } }

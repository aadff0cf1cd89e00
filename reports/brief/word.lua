-- The brief in Word: one column that can be edited, with a paragraph style for each kind of block.

if not quarto.doc.is_format("docx") then
  return {}
end

local STYLES = { answer = "Answer", caution = "Caution", chance = "Chance", small = "Small" }
local LAYOUT = pandoc.List({ "sheet", "pair", "pledge", "left", "right" })

local function styled(style, blocks)
  return pandoc.Div(blocks, { ["custom-style"] = style })
end

local function only(block, kind)
  return block.t == "Para" and #block.content == 1 and block.content[1].t == kind and block.content[1]
end

local function Div(div)
  local name = div.classes[1]
  if STYLES[name] then
    return styled(STYLES[name], div.content)
  end
  -- Below its pledge, a chance would seem to head the next one.
  for i, block in ipairs(name == "pledge" and div.content or {}) do
    if block.t == "Div" and block.attributes["custom-style"] == "Chance" and i > 2 then
      div.content:insert(2, div.content:remove(i))
    end
  end
  return LAYOUT:includes(name) and div.content or nil
end

-- Word cannot show a PDF, and has the whole width for each figure. Pandoc describes an image by
-- its caption.
local function Image(image)
  local png = image.src:gsub("^(figures/.*)%.pdf$", "%1.png")
  if png ~= image.src then
    image.src, image.attributes.width = png, nil
  end
  if image.attributes["fig-alt"] then
    image.caption = { pandoc.Str(image.attributes["fig-alt"]) }
  end
  return image
end

-- A bold line is the caption of a table that follows, and otherwise a heading.
local function Blocks(blocks)
  for i, block in ipairs(blocks) do
    local bold, before, after = only(block, "Strong"), blocks[i - 1], blocks[i + 1]
    if bold and after and after.t == "Table" then
      blocks[i] = styled("Table Caption", pandoc.Para(bold.content))
    elseif bold and not before then
      blocks[i] = pandoc.Header(3, bold.content)
    elseif only(block, "Image") then
      blocks[i] = styled("Figure", block)
    elseif block.t == "Header" and block.level == 3 and before and before.level == 1 then
      blocks[i] = styled("Verdict", pandoc.Para(block.content))
    end
  end
  return blocks
end

-- Keeps layout.lua from setting a word with two hyphens in Typst's own code.
local function Str(word)
  if word.text:find("--", 1, true) then
    local parts = pandoc.Inlines({})
    for part in word.text:gmatch("[^-]*%-?") do
      parts:insert(pandoc.Str(part))
    end
    return parts
  end
end

-- co2cast moves the subtitle to the head of each page, and the title to its foot.
local function Meta(meta)
  local line = pandoc.Inlines({})
  for _, key in ipairs({ "study", "authors-text", "date-text", "release-text" }) do
    if meta[key] then
      line:extend(pandoc.Inlines(#line > 0 and " · " or "") .. meta[key])
    end
  end
  meta.subtitle = line
  return meta
end

return { { Blocks = Blocks, Image = Image }, { Div = Div, Meta = Meta }, { Str = Str } }

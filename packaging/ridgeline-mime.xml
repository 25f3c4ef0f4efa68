<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ridgeline-case">
    <comment>Ridgeline case</comment>
    <icon name="ridgeline"/>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.ridgecase"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="org.docstyle.writer"/>
  <version value="VERSION"/>
  <display-name><name lang="en">docstyle</name></display-name>
</description>

<?xml version="1.0" encoding="UTF-8" ?>
<testsuite tests="3" failures="1" name="shop.AddTest" time="0.145" errors="0" skipped="1">
  <testcase classname="shop.AddTest" name="old" time="0.071">
    <failure message="expected:&lt;1&gt; but was:&lt;2&gt;" type="java.lang.AssertionError">java.lang.AssertionError: expected:&lt;1&gt; but was:&lt;2&gt;
	at shop.AddTest.old(AddTest.java:3)
</failure>
  </testcase>
  <testcase classname="shop.AddTest" name="zero" time="0"/>
  <testcase classname="shop.AddTest" name="later" time="0.074">
    <skipped/>
  </testcase>
</testsuite>